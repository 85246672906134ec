//! The row search: breadth first over a whole coset space, with one bit a position for "within d moves".
//!
//! Thick levels are pulled a row at a time, and thin ones are pushed. It keeps one plane more than the
//! largest cost of a move: two bits a position, times the row's padding, for unit costs. A bipartite graph can do
//! with one.

mod bipartite;
mod blocks;
mod choice;
mod gain;
mod kernel;
mod layout;
mod pace;
mod plane;
mod pull;
mod push;
mod ring;
mod share;
mod walk;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use cosetry_index::{Graph, Sense};

use self::bipartite::Parity;
use self::choice::cycles;
pub use self::gain::Gain;
pub use self::kernel::{Instructions, prefetch, prefetch_for_write};
pub use self::layout::{PlaneLayout, set_bits};
pub use self::pace::Pace;
pub use self::plane::{Plane, new_plane};
pub use self::pull::{FULL, GAINED, Neighbor, Puller, Sources};
pub(crate) use self::push::Pusher;
pub(crate) use self::ring::{Ball, Latest, Ring};
use crate::cluster::{Network, Peers};
use crate::{Event, Observer};

/// A search in progress, or one process's share of it. Each [`RowSearch::advance_with`] finds one more level.
pub struct RowSearch<'g> {
    graph: &'g Graph,
    puller: Puller<'g>,
    sense: Option<Sense>,
    ring: Ring<'g>,
    peers: Option<Peers<'g>>,
    /// That of a search in one plane.
    parity: Option<Parity<'g>>,
    counts: Vec<u64>,
    /// What each kept level has gained over all processes, the deepest first.
    gains: Vec<Gain>,
    open_ranks: u64,
}

/// Why a search stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RowError {
    /// The system refused memory.
    #[error("the system refused {0} bytes of memory")]
    OutOfMemory(u64),
    /// The observer cancelled it.
    #[error("interrupted")]
    Cancelled,
    /// The search and the group disagree, so neither can be trusted.
    #[error("internal error: the search reached {reached} positions, but the group has {expected}")]
    WrongTotal {
        /// The positions that the search reached.
        reached: u64,
        /// The positions that there are.
        expected: u64,
    },
}

impl<'g> RowSearch<'g> {
    /// The memory that a search of `graph` takes, with the graph itself.
    pub fn bytes(graph: &Graph) -> u64 {
        Ring::bytes(graph, PlaneLayout::of(graph).blocks).saturating_add(Puller::bytes(graph))
    }

    /// A search that has found nothing yet. Every process of a `network` must make the same calls.
    pub fn empty(graph: &'g Graph, network: Option<&'g dyn Network>) -> Result<Self, RowError> {
        let peers = network.map(|network| Peers::new(graph, network)).transpose()?;
        Self::start(graph, peers, None)
    }

    /// An empty search that takes half the memory, but shows only what lies within the last depth. `None` unless
    /// the graph has [sides](Graph::sides) that suit `seeds`, which are all the depths and ranks that it will get.
    pub fn in_one_plane(graph: &'g Graph, seeds: &[(u32, u64)]) -> Option<Result<Self, RowError>> {
        Parity::new(graph, seeds).map(|parity| Self::start(graph, None, Some(parity)))
    }

    /// The memory that [`RowSearch::in_one_plane`] takes, if there is such a search.
    pub fn bytes_in_one_plane(graph: &Graph, seeds: &[(u32, u64)]) -> Option<u64> {
        Parity::new(graph, seeds)
            .map(|_| Self::bytes(graph).saturating_sub(PlaneLayout::of(graph).plane_bytes()))
    }

    fn start(
        graph: &'g Graph,
        peers: Option<Peers<'g>>,
        parity: Option<Parity<'g>>,
    ) -> Result<Self, RowError> {
        let blocks = peers.as_ref().map_or(0..PlaneLayout::of(graph).blocks, Peers::blocks);
        let ring = Ring::new(graph, blocks, parity.is_some())?;
        let (puller, gains) =
            (Puller::new(graph, Instructions::best()), vec![Gain::default(); ring.kept().len()]);
        Ok(Self {
            graph,
            puller,
            sense: None,
            ring,
            peers,
            parity,
            counts: Vec::new(),
            gains,
            open_ranks: graph.index().size(),
        })
    }

    /// Puts an empty search after the levels whose sizes are `counts`. `read` is given each of the last depths, as
    /// many as the largest cost, and fills in the [words](RowSearch::words) of the plane within that depth.
    pub fn restore<E: From<RowError>>(
        &mut self,
        counts: &[u64],
        read: impl FnMut(u32, &mut [u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.ring.restore(counts.len(), read)?;
        if let Some(parity) = &self.parity {
            parity.keep_gains_of(counts.len().saturating_sub(1) as u32, &mut self.ring.balls[0].flags);
        }
        self.gains = self.ring.kept().iter().map(|level| self.total(level.gain)).collect();
        let (held, expected): (Gain, u64) = (self.gains.iter().copied().sum(), counts.iter().sum());
        (self.counts, self.open_ranks) = (counts.to_vec(), self.open_ranks.saturating_sub(held.ranks));
        let reached = held.positions;
        if reached == expected { Ok(()) } else { Err(RowError::WrongTotal { reached, expected }.into()) }
    }

    fn total(&self, own: Gain) -> Gain {
        self.network().map_or(own, |network| network.total(own))
    }

    /// The processes that share it, if any do.
    pub fn network(&self) -> Option<&'g dyn Network> {
        self.peers.as_ref().map(|peers| peers.network)
    }

    /// Where each rank lies in a plane.
    pub fn layout(&self) -> PlaneLayout {
        PlaneLayout::of(self.graph)
    }

    /// The words of a plane that this process holds. The methods that show planes give only those.
    pub fn words(&self) -> Range<u64> {
        self.ring.words()
    }

    /// This process's share of the positions at the depth found last.
    pub fn own_positions(&self) -> u64 {
        self.ring.balls[0].gain.positions
    }

    /// Fixes the instructions and, if given, the sense. This is for tests and benchmarks.
    pub fn insist_on(&mut self, instructions: Instructions, sense: Option<Sense>) {
        (self.puller, self.sense) = (Puller::new(self.graph, instructions), sense);
    }

    /// The depth found last.
    pub fn depth(&self) -> u32 {
        self.counts.len().saturating_sub(1) as u32
    }

    /// The positions at each depth so far. With costs, a level can be empty.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Whether every position has been reached.
    pub fn is_finished(&self) -> bool {
        self.open_ranks == 0
    }

    /// The plane of the ranks within `depth`, if that is no further back than the largest cost, and is held.
    pub fn within(&self, depth: u32) -> Option<&[u32]> {
        let level = self.ring.balls.get(self.depth().checked_sub(depth)? as usize)?;
        (depth == self.depth() || self.parity.is_none()).then_some(&level.words[..])
    }

    /// The flags of each block at the depth found last.
    pub fn flags(&self) -> &[u8] {
        &self.ring.balls[0].flags
    }

    /// Whether `rank` has been reached.
    #[inline]
    pub fn contains(&self, rank: u64) -> bool {
        let (word, mask) = PlaneLayout::of(self.graph).locate(rank);
        self.ring.balls[0].words[word] & mask != 0
    }

    /// The ranks at exactly the depth found last, in order.
    pub fn last_level(&self) -> impl Iterator<Item = u64> {
        assert!(self.parity.is_none(), "one plane does not tell the levels apart");
        let (layout, level, older) = (PlaneLayout::of(self.graph), &self.ring.balls[0], &self.ring.balls[1]);
        let blocks = (0..level.flags.len()).filter(|&block| level.flags[block] & GAINED != 0);
        let words =
            blocks.flat_map(move |block| block * layout.block_words()..(block + 1) * layout.block_words());
        words.flat_map(move |word| {
            set_bits(level.words[word] & !older.words[word])
                .map(move |bit| layout.first_rank(word) + bit as u64)
        })
    }

    /// Finds the next level, where the ranks `seeds` lie unless they are nearer, and returns its size. After an
    /// error the search is spoilt.
    pub fn advance_with(&mut self, seeds: &[u64], observer: &dyn Observer) -> Result<u64, RowError> {
        if !self.counts.is_empty() {
            let gain = self.expand(observer)?;
            self.ring.close(gain);
        }
        let is_on_its_side =
            |parity: &Parity| seeds.iter().all(|&rank| parity.can_hold(self.counts.len() as u32, rank));
        assert!(self.parity.as_ref().is_none_or(is_on_its_side), "a search in one plane knows its seeds");
        self.ring.seed(seeds.iter().copied());
        let gain = self.total(self.ring.balls[0].gain);
        self.gains.rotate_right(1);
        self.gains[0] = gain;
        self.counts.push(gain.positions);
        self.open_ranks = self.open_ranks.saturating_sub(gain.ranks);
        Ok(gain.positions)
    }

    fn expand(&mut self, observer: &dyn Observer) -> Result<Gain, RowError> {
        let (graph, own) = (self.graph, self.ring.blocks.end - self.ring.blocks.start);
        let (depth, taken, total) = (self.counts.len() as u32, AtomicU64::new(0), graph.index().size());
        let proceed = |blocks: u64| {
            if observer.is_cancelled() {
                return false;
            }
            let done = taken.fetch_add(blocks, Ordering::Relaxed) * (total / own.max(1));
            observer.event(Event::Working { depth, done, total });
            true
        };
        let mut frontiers = self.gains.clone();
        if self.parity.is_some() {
            // All that the flagged blocks hold is pushed again.
            frontiers[0].ranks =
                (total - self.open_ranks).min(frontiers[0].blocks * self.layout().block_ranks());
        }
        let pushes = self.sense.map_or_else(
            || cycles(graph, &frontiers, self.open_ranks).prefers_push(),
            |sense| sense == Sense::Push,
        );
        let (kept, made) = self.ring.open();
        let gain = match (&mut self.peers, &self.parity) {
            (Some(peers), _) => peers.expand((!pushes).then_some(&self.puller), (kept, made), &proceed)?,
            _ if pushes => {
                let pusher = Pusher::new(graph, 0, kept, made);
                pusher.spread(pusher.runs(), &proceed, &|_| {})
            }
            (None, Some(parity)) => parity.pull(&self.puller, &kept[0].flags, made, &proceed),
            (None, None) => {
                self.puller.pull(0, &mut made.words, &mut made.flags, &Latest::new(graph, 0, kept), &proceed)
            }
        };
        if taken.into_inner() < own { Err(RowError::Cancelled) } else { Ok(gain) }
    }
}
