//! `god` by the coset search. Every coset fills by construction, so the total proves nothing, and other checks stand in.

use cosetry_puzzle::{Pattern, Problem};
use cosetry_search::Notice;
use cosetry_search::cosets::Key;
use cosetry_space::{Space, made_by};
use cosetry_store::{CosetTally, Part, Shares, StoreError};
use rayon::prelude::*;

use super::antipodes::Antipodes;
use super::{Answer, Totals};
use crate::cosets::{Cutting, label, search_share};
use crate::{CosetSearch, Estimate, Means, Method, Question, Request, Result, SweepError};

/// What the components so far have given.
struct Gathering<'a> {
    problem: &'a Problem,
    space: &'a Space,
    request: &'a Request,
    means: &'a Means<'a>,
    /// For each component, the weights of its levels, and whether later ones may be missing.
    levels: Vec<(Vec<u64>, bool)>,
    estimate: Estimate,
    antipodes: Antipodes<'a>,
    samples: Vec<(Pattern, u32)>,
}

pub(super) fn answer(
    plan: CosetSearch,
    question: &Question,
    request: &Request,
    means: &Means,
) -> Result<Answer> {
    let (problem, space) = (question.problem, question.space(means)?.expect("cosets are planned on a space"));
    let multiplicity = space.multiplicity.expect("cosets are planned where it is constant");
    let classes = plan.parts.iter().map(|(cutting, _)| cutting.index.weights().len() as u64).sum();
    let seconds = plan.wall_seconds(request, means).min(u64::MAX as f64) as u64;
    let at_risk = means.work_dir.map_or(0, |_| plan.batch_seconds() as u64);
    means.observer.notice(Notice::Cosets { classes, seconds, memory: plan.bytes, at_risk });
    let is_undivided =
        plan.parts.iter().all(|(_, shares)| shares.files.keys().all(|&part| part == Part::WHOLE));
    let mut all = Gathering {
        problem,
        space,
        request,
        means,
        levels: Vec::new(),
        estimate: Estimate::default(),
        antipodes: Antipodes::new(problem, request.antipodes),
        samples: Vec::new(),
    };
    for (cutting, shares) in plan.parts {
        if cutting.index.plan().is_dense {
            all.add::<u32>(cutting, shares)?
        } else {
            all.add::<u64>(cutting, shares)?
        }
    }

    let known = all.levels.iter().filter(|(_, is_cut)| *is_cut).map(|(levels, _)| levels.len()).min();
    let longest = all.levels.iter().map(|(levels, _)| levels.len()).max().unwrap_or(0);
    let weight = |depth: usize| all.levels.iter().filter_map(|(levels, _)| levels.get(depth)).sum::<u64>();
    let counts = Vec::from_iter((0..known.unwrap_or(longest)).map(|depth| weight(depth) / multiplicity));
    if counts.iter().zip(&plan.first_levels).any(|(found, expected)| found != expected) {
        return Err(SweepError::Contradiction(
            "the first levels are not those that the frontier search finds",
        ));
    }
    let mut totals = Totals::new(means.observer);
    (0..).zip(counts).for_each(|(depth, count)| totals.add(depth, count, true));
    // Shares that were made apart are the record of a long computation, so they stay.
    for folder in means.work_dir.iter().filter(|_| is_undivided && request.part.is_none()) {
        for path in
            (0..all.levels.len()).map(|number| label(problem, number, request).path(folder, Part::WHOLE))
        {
            std::fs::remove_file(&path).map_err(StoreError::io(&path))?;
        }
    }
    let answer = Answer::new(Method::Cosets, totals.finish(known.is_none()), None, all.antipodes.routes);
    Ok(Answer { samples: all.samples, estimate: request.part.map(|_| all.estimate), ..answer })
}

impl Gathering<'_> {
    /// Searches the next component.
    fn add<K: Key>(&mut self, cutting: Cutting, shares: Shares) -> Result<()> {
        let Self { problem, space, request, means, .. } = *self;
        let (number, positions) = (self.levels.len(), cutting.space.positions());
        let share = (label(problem, number, request), request.part.unwrap_or(Part::WHOLE));
        let searched = search_share::<K>(cutting, shares, share, means)?;
        let (ready, mut counts) = (&searched.ready, searched.sums.counts.clone());
        let pattern = |element: &_| made_by(&problem.puzzle.layout, &space.components[number].home, element);

        means.begin("checking");
        if let Some(tally) = searched.tallies.iter().find(|tally| !tally.counts.is_empty()) {
            self.samples
                .extend(ready.check_image(tally)?.iter().map(|(element, depth)| (pattern(element), *depth)));
        }
        let estimate = searched.sums.estimate(ready.cosets.index.weights(), &ready.stored);
        self.estimate.add(&estimate, space.multiplicity.unwrap_or(1));
        if request.part.is_some() {
            self.levels.push((ready.stored.clone(), true));
            return Ok(());
        } else if counts.iter().zip(&ready.stored).any(|(found, stored)| found != stored) {
            return Err(SweepError::Contradiction("the cosets do not add up to the levels that were stored"));
        }
        let (is_whole, depths) = (positions == counts.iter().sum::<u64>().into(), counts.len());
        if !is_whole {
            counts.resize(request.last_depth() as usize + 1, 0);
        }
        self.levels.push((counts, !is_whole));

        let wanted = request.antipodes.saturating_mul(space.multiplicity.unwrap_or(1) as usize);
        let is_deepest = |tally: &&CosetTally| tally.counts.len() == depths && is_whole && wanted > 0;
        let deepest = Vec::from_iter(searched.tallies.iter().filter(is_deepest));
        // Only counts are recorded, so these cosets are searched again, until there are enough.
        let (threads, mut failure) = (rayon::current_num_threads(), None);
        let listed = deepest.chunks(threads).enumerate().map_while(|(round, tallies)| {
            means.watch("listing the antipodes")((round * threads) as u64, deepest.len() as u64);
            let found: Result<Vec<_>> =
                tallies.par_iter().map(|tally| ready.deepest(tally, wanted)).collect();
            found.map_err(|cause| failure = Some(cause)).ok()
        });
        let patterns = listed.flatten().flatten().map(|element| pattern(&element));
        self.antipodes.add(depths.saturating_sub(1) as u32, patterns, means, |pattern, depth| {
            let location = space.locate(problem, pattern);
            let location = location.ok_or(SweepError::Contradiction("a move leaves its component"))?;
            means.check_cancelled().and_then(|()| ready.is_within(&location.position.element, depth))
        })?;
        failure.map_or(Ok(()), Err)
    }
}
