//! Shortest routes from a goal to the deepest positions of a search.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

use cosetry_puzzle::{Pattern, Problem};
use cosetry_search::frontier::Route;
use cosetry_store::{Coding, Encoding, shortest_paths};
use rayon::prelude::*;

use crate::{Means, Result, SweepError};

/// The least that a descent needs to know of each distance: mod 3, where neighbours never differ by more than 1.
pub(crate) fn coding(problem: &Problem) -> Coding {
    let is_even = problem.max_cost() == 1 && problem.is_reversible();
    Coding::new(if is_even { Encoding::Mod3 } else { Encoding::Bits4 }, None)
}

/// The deepest positions of the components so far.
pub(super) struct Antipodes<'a> {
    problem: &'a Problem,
    wanted: usize,
    depth: u32,
    pub routes: Vec<Route>,
}

impl<'a> Antipodes<'a> {
    pub fn new(problem: &'a Problem, wanted: usize) -> Self {
        Self { problem, wanted, depth: 0, routes: Vec::new() }
    }

    /// Takes in the deepest patterns of one component, which lie at `depth`.
    pub fn add(
        &mut self,
        depth: u32,
        mut patterns: impl Iterator<Item = Pattern>,
        means: &Means,
        lies_at: impl Fn(&Pattern, u32) -> Result<bool> + Sync,
    ) -> Result<()> {
        if depth > self.depth {
            (self.depth, self.routes) = (depth, Vec::new());
        }
        let (mut seen, mut listed) = (HashSet::new(), Vec::new());
        while depth == self.depth
            && self.routes.len() + listed.len() < self.wanted
            && let Some(pattern) = patterns.next()
        {
            means.check_cancelled()?;
            if seen.insert(self.problem.position(pattern.clone())) {
                listed.push(pattern);
            }
        }
        let (watch, done, total) =
            (means.watch("solving the antipodes"), AtomicU64::new(0), listed.len() as u64);
        let route = |pattern: Pattern| {
            watch(done.fetch_add(1, Ordering::Relaxed), total).then_some(()).ok_or(SweepError::Cancelled)?;
            let steps = shortest_paths(self.problem, pattern.clone(), depth, &lies_at).next().transpose()?;
            let route = steps.and_then(|steps| self.climb(pattern, &steps));
            route.ok_or(SweepError::Contradiction("an antipode has no route to a goal"))
        };
        let routes: Vec<Route> = listed.into_par_iter().map(route).collect::<Result<_>>()?;
        self.routes.extend(routes);
        Ok(())
    }

    /// Retraces the `steps` that lead down from `antipode`, starting at the goal itself. They may end at a rotation of
    /// the goal, from where the same positions take other moves.
    fn climb(&self, antipode: Pattern, steps: &[usize]) -> Option<Route> {
        let (problem, mut passed) = (self.problem, vec![antipode]);
        for &step in steps {
            passed.push(problem.toward(passed.last()?, step)?);
        }
        let (goals, end) = (problem.goals(), passed.pop()?);
        let goal = goals.iter().position(|goal| problem.are_rotations(goal, &end))?;
        let (mut pattern, mut moves) = (goals[goal].clone(), Vec::new());
        for (above, &taken) in passed.iter().zip(steps).rev() {
            let alike = (0..problem.steps().count())
                .filter(|&number| problem.step(number).cost == problem.step(taken).cost);
            let leads_up = |number| {
                Some((
                    number,
                    problem.away(&pattern, number).filter(|next| problem.are_rotations(next, above))?,
                ))
            };
            let (number, next) = [taken].into_iter().chain(alike).find_map(leads_up)?;
            pattern = next;
            moves.push(number);
        }
        Some(Route { goal, moves, pattern })
    }
}
