//! One of several equal parts of a sweep.

use std::str::FromStr;

/// Part `I` of `N`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let numbers = numbers.filter(|(index, count)| (1..=*count).contains(index));
        numbers.map(|(index, count)| Self { index, count }).ok_or("write it as I/N, with I from 1 to N")
    }
}

impl Shard {
    /// The whole sweep.
    pub const ALL: Self = Self { index: 1, count: 1 };

    /// Its runs, in order. They are dealt from a fixed shuffle: dealt in turn, one machine could get
    /// every run of one level, and its speed would pass for that level's effect.
    pub fn runs(self, total: u32) -> Vec<u32> {
        let mut runs: Vec<u32> = (1..=total).collect();
        runs.sort_by_cached_key(|run| *blake3::hash(&run.to_le_bytes()).as_bytes());
        runs = runs.into_iter().skip(self.index as usize - 1).step_by(self.count as usize).collect();
        runs.sort_unstable();
        runs
    }

    /// The name of its own table, unless it is the whole sweep.
    pub(super) fn table(self) -> Option<String> {
        (self != Self::ALL).then(|| format!("shard-{}-of-{}.csv", self.index, self.count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_equal_within_one_and_hold_each_run_once() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..50 {
            let (total, count) = (random.u32(1..200), random.u32(1..20));
            let shards: Vec<_> = (1..=count).map(|index| Shard { index, count }.runs(total)).collect();
            assert!(
                shards
                    .iter()
                    .all(|runs| (total / count..=total.div_ceil(count)).contains(&(runs.len() as u32)))
            );
            let mut all = shards.concat();
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(1..=total));
        }
    }

    #[test]
    fn a_shard_does_not_follow_a_factor_with_as_many_levels() {
        let odd = Shard { index: 1, count: 2 }.runs(200).into_iter().filter(|run| run % 2 == 1).count();
        assert!((35..=65).contains(&odd), "{odd}");
    }
}
