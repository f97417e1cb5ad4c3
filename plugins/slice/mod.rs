//! A plane through the volume.

mod host;
mod plane;
mod shear;
mod slab;

use std::sync::Arc;

use voxbench::plugin::{Grids, RenderType, Request, Skipping, Strategy};
use voxbench::scene::{Camera, ClipPlane, Params};

use self::plane::Plane;

/// The `slice` render type.
pub struct Type;

impl RenderType for Type {
    /// Unasked, it draws with the first that fits of `full`, `slab`, `reduced` and `host`.
    fn provide(&self, request: &Request) -> Vec<Strategy> {
        let mut offers = Grids { skipping: Skipping::None, gradients: false }.provide(request);
        let slab = Strategy { on_request: request.fits(&offers[0]), ..slab::strategy(request) };
        offers[1..].iter_mut().for_each(|reduced| reduced.on_request |= request.fits(&slab));
        let host = Strategy { driver: Some(Arc::new(|| Box::new(host::Painter))), ..Strategy::new("host") };
        offers.extend([slab, host]);
        offers
    }

    fn plane(&self, camera: &Camera, params: &Params) -> Option<ClipPlane> {
        let Plane { normal, height } = Plane::in_world(camera, params);
        Some(ClipPlane { point: camera.target + (height - normal.dot(camera.target)) * normal, normal })
    }
}
