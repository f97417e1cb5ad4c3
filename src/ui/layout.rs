//! Which tile stands where: a tree that the user rearranges, and that follows the scene's viewports.

use eframe::egui::Id;
use egui_tiles::{Container, ContainerKind, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::tiles::{Home, Tool};

/// The width of the inspector in the standard layout, in points.
const SIDE_WIDTH: f32 = 316.0;
const MAX_SIDE_SHARE: f32 = 0.45;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pane {
    Viewport(String),
    /// By its title.
    Tool(String),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub tree: Tree<Pane>,
    /// Of the window for which its shares are meant.
    width: f32,
}

fn split(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: [TileId; 2], share: f32) -> TileId {
    tiles.insert_container(Linear::new_binary(direction, parts, share))
}

impl Layout {
    /// Viewports above the plots, and the inspector on the right of a window of this width.
    pub fn standard(tools: &[Tool], width: f32) -> Self {
        let mut tiles = Tiles::default();
        let [plots, below, side] = [Home::Plots, Home::Below, Home::Side].map(|home| {
            let at_home = tools.iter().filter(|tool| tool.home == home);
            at_home.map(|tool| tiles.insert_pane(Pane::Tool(tool.title.into()))).collect::<Vec<_>>()
        });
        let times = split(&mut tiles, LinearDir::Vertical, [plots[0], plots[1]], 0.48);
        let memory = split(&mut tiles, LinearDir::Vertical, [plots[2], plots[3]], 0.4);
        let plots = split(&mut tiles, LinearDir::Horizontal, [times, memory], 0.5);
        let below = tiles.insert_tab_tile([plots].into_iter().chain(below).collect());
        let viewport = tiles.insert_pane(Pane::Viewport(String::new()));
        let middle = split(&mut tiles, LinearDir::Vertical, [viewport, below], 0.5);
        let side = tiles.insert_tab_tile(side);
        let share = 1.0 - (SIDE_WIDTH / width).min(MAX_SIDE_SHARE);
        let root = split(&mut tiles, LinearDir::Horizontal, [middle, side], share);
        Self { tree: Tree::new(Id::unique("layout"), root, tiles), width }
    }

    /// Keeps an inspector on the right as wide as it is while the window changes its width.
    pub fn fit(&mut self, width: f32, tools: &[Tool]) -> Option<()> {
        let before = Some(std::mem::replace(&mut self.width, width)).filter(|before| *before != width)?;
        let (root, tiles) = (self.tree.root?, &mut self.tree.tiles);
        let last = *tiles.get_container(root)?.children().last()?;
        let mut of_side =
            tools.iter().filter(|tool| tool.home == Home::Side).map(|tool| Pane::Tool(tool.title.into()));
        of_side.find(|pane| Self::panes_in(tiles, last).iter().any(|(_, other)| *other == pane))?;
        let Tile::Container(Container::Linear(row @ Linear { dir: LinearDir::Horizontal, .. })) =
            tiles.get_mut(root)?
        else {
            return None;
        };
        let (side, all) =
            (row.shares[last], row.children.iter().map(|&child| row.shares[child]).sum::<f32>());
        let share = (side / all * before / width).min(MAX_SIDE_SHARE);
        row.shares.set_share(last, (all - side) * share / (1.0 - share));
        Some(())
    }

    /// The panes in a tile, in reading order.
    pub fn panes_in(tiles: &Tiles<Pane>, tile: TileId) -> Vec<(TileId, &Pane)> {
        match tiles.get(tile) {
            Some(Tile::Pane(pane)) => vec![(tile, pane)],
            Some(Tile::Container(container)) => {
                container.children().flat_map(|&child| Self::panes_in(tiles, child)).collect()
            }
            None => Vec::new(),
        }
    }

    /// The viewports' tiles and names, in reading order.
    pub fn viewports(&self) -> Vec<(TileId, String)> {
        let panes = self.tree.root.into_iter().flat_map(|root| Self::panes_in(&self.tree.tiles, root));
        let named = |(tile, pane): (_, &Pane)| match pane {
            Pane::Viewport(name) => Some((tile, name.clone())),
            Pane::Tool(_) => None,
        };
        panes.filter_map(named).collect()
    }

    /// Gives each viewport one tile. New ones take the places of those that are gone, so an arrangement
    /// outlives its scene.
    pub fn follow(&mut self, names: &[&String]) {
        let present = self.viewports();
        let mut new = names.iter().filter(|name| !present.iter().any(|(_, known)| known == **name));
        for (tile, _) in present.iter().filter(|(_, name)| !names.contains(&name)) {
            match new.next() {
                Some(&name) => self.tree.tiles.insert(*tile, Tile::Pane(Pane::Viewport(name.clone()))),
                None => _ = self.tree.remove_recursively(*tile),
            }
        }
        for &name in new {
            let last = self.viewports().last().map(|(tile, _)| *tile);
            self.add_beside(last, Pane::Viewport(name.clone()));
        }
    }

    /// Puts a pane in one grid with a tile, or else with everything. Cells of a grid are of one size,
    /// so the times of their viewports compare.
    fn add_beside(&mut self, neighbor: Option<TileId>, pane: Pane) {
        let tiles = &mut self.tree.tiles;
        let added = tiles.insert_pane(pane);
        let Some(neighbor) = neighbor.or(self.tree.root) else { return self.tree.root = Some(added) };
        let parent_of_kind = |tile, kind| {
            tiles.parent_of(tile).filter(|&parent| tiles.get(parent).and_then(Tile::kind) == Some(kind))
        };
        let cell = parent_of_kind(neighbor, ContainerKind::Tabs).unwrap_or(neighbor);
        match parent_of_kind(cell, ContainerKind::Grid) {
            Some(grid) => self.tree.move_tile_to_container(added, grid, usize::MAX, true),
            None => {
                let moved = tiles.remove(cell).map(|tile| tiles.insert_new(tile));
                tiles.insert(
                    cell,
                    Tile::Container(Container::new_grid(moved.into_iter().chain([added]).collect())),
                );
            }
        }
    }

    fn find(&self, title: &str) -> Option<TileId> {
        self.tree.tiles.find_pane(&Pane::Tool(title.into()))
    }

    /// Whether a tool is open and in front.
    pub fn shows(&self, title: &str) -> bool {
        self.find(title).is_some_and(|tile| self.tree.active_tiles().contains(&tile))
    }

    /// Brings a tool to the front. One that was closed joins the tabs of another from its home.
    pub fn reveal(&mut self, title: &str, tools: &[Tool]) {
        let pane = Pane::Tool(title.into());
        if self.find(title).is_none() {
            let is_side = |tool: &&Tool| tool.home == Home::Side;
            let wants_side = tools.iter().filter(is_side).any(|tool| tool.title == title);
            let mut kin = tools.iter().filter(|tool| is_side(tool) == wants_side);
            match kin.find_map(|tool| self.tree.tiles.parent_of(self.find(tool.title)?)) {
                Some(tabs) => {
                    let added = self.tree.tiles.insert_pane(pane.clone());
                    self.tree.move_tile_to_container(added, tabs, usize::MAX, true);
                }
                None => self.add_at_edge(pane.clone(), wants_side),
            }
        }
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
    }

    fn add_at_edge(&mut self, pane: Pane, on_the_right: bool) {
        let (tiles, root) = (&mut self.tree.tiles, self.tree.root);
        let added = tiles.insert_pane(pane);
        let (direction, share) =
            if on_the_right { (LinearDir::Horizontal, 0.75) } else { (LinearDir::Vertical, 0.55) };
        self.tree.root = Some(root.map_or(added, |root| split(tiles, direction, [root, added], share)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::tiles::tools;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn every_viewport_has_one_tile_whatever_came_before(
            scenes in prop::collection::vec(prop::collection::btree_set("[a-f]", 1..6), 1..8),
        ) {
            let mut layout = Layout::standard(&tools(), 1280.0);
            for names in scenes {
                layout.follow(&names.iter().collect::<Vec<_>>());
                layout.tree.simplify(&super::super::dock::simplification());
                layout = serde_json::from_value(serde_json::json!(layout)).unwrap();
                let mut tiled: Vec<_> = layout.viewports().into_iter().map(|(_, name)| name).collect();
                tiled.sort();
                prop_assert_eq!(tiled, Vec::from_iter(names));
            }
        }
    }
}
