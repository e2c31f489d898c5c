//! Seeded simulations: intervals cover the truth, and tests err, as often as they claim.

use super::pairs::expected_score;
use super::*;
use crate::Rng;

const CONFIDENCE: f64 = 0.95;
const REPEATS: usize = 2000;
/// Three standard errors of a 5% rate measured over `REPEATS`.
const NOISE: f64 = 0.015;

/// A matchup in which the start decides a share of the pairs, by seat or for one bot in both games.
#[derive(Clone, Copy, Debug)]
struct Model {
    skill: f64,
    by_seat: f64,
    repeated: f64,
    draws: f64,
}

const INDEPENDENT: Model = Model { skill: 0.6, by_seat: 0.0, repeated: 0.0, draws: 0.0 };
const MODELS: [Model; 5] = [
    INDEPENDENT,
    Model { skill: 0.97, ..INDEPENDENT },
    Model { by_seat: 0.8, ..INDEPENDENT },
    Model { skill: 0.85, repeated: 0.9, ..INDEPENDENT },
    Model { draws: 0.5, by_seat: 0.2, ..INDEPENDENT },
];

impl Model {
    fn truth(self) -> f64 {
        0.5 + (1.0 - self.by_seat) * (1.0 - self.draws) * (self.skill - 0.5)
    }

    fn pair(self, rng: &mut Rng) -> [f64; 2] {
        let game = |rng: &mut Rng| if rng.chance(self.draws) { 0.5 } else { f64::from(rng.chance(self.skill)) };
        if rng.chance(self.by_seat) {
            return [1.0, 0.0];
        }
        let first = game(rng);
        [first, if rng.chance(self.repeated) { first } else { game(rng) }]
    }

    fn score(self, rng: &mut Rng) -> f64 {
        self.pair(rng).iter().sum::<f64>() / 2.0
    }

    fn sample(self, pairs: usize, rng: &mut Rng) -> Sample {
        (0..pairs).map(|_| self.score(rng)).collect()
    }
}

/// How often `event` happens. `cargo test --lib simulations -- --nocapture` shows the figures.
fn frequency(what: impl std::fmt::Display, mut event: impl FnMut(&mut Rng) -> bool) -> f64 {
    let mut rng = Rng::seeded(141);
    let share = (0..REPEATS).filter(|_| event(&mut rng)).count() as f64 / REPEATS as f64;
    println!("{what}: {:.1}%", 100.0 * share);
    share
}

#[track_caller]
fn assert_coverage(what: impl std::fmt::Display, at_most: f64, covered: impl FnMut(&mut Rng) -> bool) {
    let coverage = frequency(&what, covered);
    assert!((CONFIDENCE - NOISE..=at_most).contains(&coverage), "{what}: {coverage}");
}

#[test]
fn the_interval_of_an_entry_covers_its_win_rate() {
    for model in MODELS {
        for (pairs, at_most) in [(20, 1.0), (200, 0.985)] {
            assert_coverage(format!("entry of {pairs} pairs, {model:?}"), at_most, |rng| {
                model.sample(pairs, rng).rate(CONFIDENCE).unwrap().covers(model.truth())
            });
        }
    }
}

#[test]
fn the_pooled_interval_covers_the_mean_over_the_maps_played() {
    let truth = MODELS.iter().map(|model| model.truth()).sum::<f64>() / MODELS.len() as f64;
    assert_coverage("all", 0.995, |rng| {
        let pooled: Sample = (0..200).map(|pair| MODELS[pair % MODELS.len()].score(rng)).collect();
        pooled.rate(CONFIDENCE).unwrap().covers(truth)
    });
}

#[test]
fn only_the_interval_over_maps_covers_unseen_ones() {
    let play = |rng: &mut Rng, maps: usize| -> Vec<Sample> {
        (0..maps).map(|_| Model { skill: 0.3 + 0.7 * rng.unit(), ..INDEPENDENT }.sample(25, rng)).collect()
    };
    let truth = 0.65;
    for maps in [5, 20] {
        assert_coverage(format!("unseen, from {maps} maps"), 1.0, |rng| {
            let means: Sample = play(rng, maps).iter().filter_map(Sample::mean).collect();
            means.rate(CONFIDENCE).unwrap().covers(truth)
        });
    }
    let by_pairs = frequency("unseen, by pairs", |rng| {
        let models: Vec<Model> = (0..5).map(|_| Model { skill: 0.3 + 0.7 * rng.unit(), ..INDEPENDENT }).collect();
        let pooled: Sample = (0..125).map(|pair| models[pair % 5].score(rng)).collect();
        pooled.rate(CONFIDENCE).unwrap().covers(truth)
    });
    assert!(by_pairs < 0.7, "{by_pairs}");
}

/// The contrasts of a point that repeats the baseline's result on a `shared` part of the starts.
fn contrasts(baseline: &[f64], point: Model, shared: f64, rng: &mut Rng) -> Sample {
    let contrast = |&base: &f64| Scale::RATE.contrast(if rng.chance(shared) { base } else { point.score(rng) }, base);
    baseline.iter().map(contrast).collect()
}

#[test]
fn a_paired_difference_covers_the_true_gain() {
    let better = Model { skill: 0.75, ..INDEPENDENT };
    for (pairs, shared, at_most) in [(20, 0.0, 1.0), (200, 0.0, 0.98), (200, 0.9, 1.0)] {
        assert_coverage(format!("difference on {pairs} pairs, {shared} shared"), at_most, |rng| {
            let baseline: Vec<f64> = (0..pairs).map(|_| INDEPENDENT.score(rng)).collect();
            let found = Scale::RATE.difference(&contrasts(&baseline, better, shared, rng), CONFIDENCE).unwrap();
            found.covers((1.0 - shared) * (better.truth() - INDEPENDENT.truth()))
        });
    }
}

#[test]
fn a_sweep_over_identical_bots_rarely_names_a_winner() {
    const POINTS: usize = 10;
    let false_findings = |what: &str, confidence: f64| {
        frequency(what, |rng| {
            let baseline: Vec<f64> = (0..100).map(|_| INDEPENDENT.score(rng)).collect();
            (0..POINTS).any(|_| {
                !Scale::RATE.difference(&contrasts(&baseline, INDEPENDENT, 0.0, rng), confidence).unwrap().covers(0.0)
            })
        })
    };
    assert!(false_findings("false findings, corrected", corrected(CONFIDENCE, POINTS)) <= 0.05);
    assert!(false_findings("false findings, uncorrected", CONFIDENCE) > 0.15);
}

#[test]
fn a_t_interval_covers_the_mean_score() {
    assert_coverage("t interval of 8 scores", CONFIDENCE + NOISE, |rng| {
        let scores: Sample = (0..8).map(|_| 900.0 + 30.0 * rng.normal()).collect();
        scores.t_interval(CONFIDENCE).unwrap().covers(900.0)
    });
}

#[test]
fn the_interval_of_a_count_covers_its_mean_when_most_scores_tie() {
    for (scores, short) in [(3, 2.0 / 7.0), (8, 0.1), (20, 0.05), (20, 2.0 / 7.0), (100, 0.02)] {
        let coverage = frequency(format!("{scores} counts, {short:.2} of them one short"), |rng| {
            let sample: Sample = (0..scores).map(|_| 30.0 - f64::from(rng.chance(short))).collect();
            sample.count_interval(CONFIDENCE).unwrap().covers(30.0 - short)
        });
        // Student's interval is only approximate for scores as skewed as these.
        assert!(coverage >= 0.93, "{coverage}");
    }
}

#[test]
fn the_sprt_errs_at_its_nominal_rates() {
    let sprt = Sprt { elo0: 0.0, elo1: 60.0, alpha: 0.05, beta: 0.05 };
    for (truth, wrong) in [(sprt.elo0, Hypothesis::H1), (sprt.elo1, Hypothesis::H0)] {
        let model = Model { skill: 0.5 + 2.0 * (expected_score(truth) - 0.5), by_seat: 0.5, ..INDEPENDENT };
        let errors = frequency(format!("SPRT accepts {wrong:?} at {truth} Elo"), |rng| {
            let mut pairs = Pairs::default();
            loop {
                let [first, second] = model.pair(rng);
                pairs.add(first, second);
                if let Some(accepted) = sprt.decide(&pairs, &Groups::default()) {
                    break accepted == wrong;
                }
            }
        });
        assert!((0.02..0.05 + NOISE).contains(&errors), "{errors}");
    }
}

#[test]
fn a_rating_covers_the_truth_even_when_starts_suit_some_bots() {
    const ELO: [f64; 5] = [150.0, 50.0, 0.0, -50.0, -150.0];
    for shared in [0.0, 0.7] {
        assert_coverage(format!("rating, {shared} shared"), 0.98, |rng| {
            let rivals = || (0..ELO.len()).flat_map(|bot| (0..bot).map(move |opponent| (bot, opponent)));
            let mut matchups: Vec<HeadToHead> =
                rivals().map(|(bot, opponent)| HeadToHead::new(bot, opponent)).collect();
            for start in 0..40 {
                // Gumbel noise on each bot's strength gives exactly the Bradley-Terry chances.
                let form = ELO.map(|elo| elo * std::f64::consts::LN_10 / 400.0 - (-rng.unit().ln()).ln());
                for (matchup, (bot, opponent)) in matchups.iter_mut().zip(rivals()) {
                    let by_form = rng.chance(shared).then_some(form[bot] > form[opponent]);
                    let chance = expected_score(ELO[bot] - ELO[opponent]);
                    let mut game = || f64::from(by_form.unwrap_or_else(|| rng.chance(chance)));
                    matchup.add(start, f64::midpoint(game(), game()));
                }
            }
            ratings(ELO.len(), &matchups, CONFIDENCE)[0].unwrap().elo.covers(ELO[0])
        });
    }
}

/// A bot whose strength depends on the order of its sets, and so on the group of each pair.
struct SetOrder {
    /// Each group's chance of winning a game.
    skills: Vec<f64>,
    skill: f64,
    spread: f64,
}

impl SetOrder {
    /// The standard deviation of a group's skill is `spread`.
    fn new(skill: f64, spread: f64) -> Self {
        Self { skills: Vec::new(), skill, spread }
    }

    fn pair(&mut self, trial: u32, rng: &mut Rng) -> (u32, f64) {
        let group = crate::run::hash_groups::group_of(0, trial);
        self.skills.resize_with(group as usize + 1, || self.skill + self.spread * 12f64.sqrt() * (rng.unit() - 0.5));
        (group, Model { skill: self.skills[group as usize], ..INDEPENDENT }.score(rng))
    }
}

/// The level that groups must keep: few of them cannot give the nominal one exactly.
const GROUPED_COVERAGE: f64 = 0.93;

#[test]
fn win_rates_differences_and_ratings_cover_the_truth_when_set_order_matters() {
    for (pairs, spread) in [(20, 0.1), (100, 0.0), (100, 0.1), (100, 0.25), (500, 0.1)] {
        let what = format!("{pairs} pairs, set order worth {spread}");
        let grouped = |rng: &mut Rng, contrast: bool| {
            let [mut bot, mut baseline] = [0.55, 0.5].map(|skill| SetOrder::new(skill, spread));
            let (mut sample, mut groups) = (Sample::default(), Groups::default());
            for trial in 0..pairs {
                let (group, score) = bot.pair(trial, rng);
                let value = if contrast { Scale::RATE.contrast(score, baseline.pair(trial, rng).1) } else { score };
                sample.add(value);
                groups.add(group, value);
            }
            (sample, groups.widen(&sample, CONFIDENCE))
        };
        let ignored =
            frequency(format!("{what}, ignored"), |rng| grouped(rng, false).0.rate(CONFIDENCE).unwrap().covers(0.55));
        assert!(spread == 0.0 || pairs < 100 || ignored < GROUPED_COVERAGE);
        let coverages = [
            frequency(format!("{what}, win rate"), |rng| grouped(rng, false).1.rate(CONFIDENCE).unwrap().covers(0.55)),
            frequency(format!("{what}, difference"), |rng| {
                Scale::RATE.difference(&grouped(rng, true).1, CONFIDENCE).unwrap().covers(0.05)
            }),
            frequency(format!("{what}, rating"), |rng| {
                let (mut bot, mut matchup) = (SetOrder::new(0.55, spread), HeadToHead::new(0, 1));
                (0..pairs)
                    .map(|trial| bot.pair(trial, rng))
                    .for_each(|(group, score)| matchup.add_grouped(group, score));
                ratings(2, &[matchup], CONFIDENCE)[0].unwrap().elo.covers(elo(0.55) / 2.0)
            }),
        ];
        assert!(coverages.iter().all(|coverage| *coverage >= GROUPED_COVERAGE), "{what}: {coverages:?}");
    }
}

#[test]
fn the_sprt_stays_near_its_error_rate_when_set_order_matters() {
    let sprt = Sprt { elo0: 0.0, elo1: 60.0, alpha: 0.05, beta: 0.05 };
    let errors = frequency("SPRT accepts H1 at 0 Elo, set order worth 0.1", |rng| {
        let (mut bot, mut pairs, mut groups) = (SetOrder::new(0.5, 0.1), Pairs::default(), Groups::default());
        let step = |trial| {
            let (group, score) = bot.pair(trial, rng);
            pairs.add(score, score);
            groups.add(group, score);
            sprt.decide(&pairs, &groups)
        };
        (0..).find_map(step) == Some(Hypothesis::H1)
    });
    assert!(errors < 1.0 - GROUPED_COVERAGE, "{errors}");
}

/// Races settings of these `skills` over at most `PAIRS` pairs. Returns those that are left, the winner first, and the
/// share of a full sweep's games that it took.
fn race(model: Model, skills: &[f64], rng: &mut Rng) -> (Vec<usize>, f64) {
    const PAIRS: u64 = 1000;
    let race = Race::new(PAIRS, 1, 1, Scale::RATE, CONFIDENCE);
    let (mut scores, mut left) = (vec![Vec::new(); skills.len()], Vec::from_iter(0..skills.len()));
    for &look in race.looks.iter().chain(&[PAIRS]) {
        for &point in &left {
            scores[point].resize_with(look as usize, || Model { skill: skills[point], ..model }.score(rng));
        }
        left.sort_by_cached_key(|&point| -(4.0 * scores[point].iter().sum::<f64>()) as i64);
        let (leader, rivals) = (&scores[left[0]], left.len() - 1);
        left.retain(|&point| {
            let contrasts = scores[point].iter().zip(leader).map(|(own, best)| Scale::RATE.contrast(*own, *best));
            look == PAIRS || !race.is_beaten(&contrasts.collect(), &Groups::default(), rivals)
        });
        if left.len() == 1 {
            break;
        }
    }
    (left, scores.iter().map(Vec::len).sum::<usize>() as f64 / (skills.len() as u64 * PAIRS) as f64)
}

#[test]
fn a_race_ends_near_the_best_on_a_quarter_of_the_games() {
    let skills: Vec<f64> =
        [0.7, 0.69, 0.66].into_iter().chain((0..17).map(|point| 0.58 - 0.015 * f64::from(point))).collect();
    let mut shares = Sample::default();
    let near = frequency("a race ends within 2 points of the best", |rng| {
        let (left, share) = race(INDEPENDENT, &skills, rng);
        shares.add(share);
        skills[left[0]] >= 0.68
    });
    println!("it plays {:.1}% of the games", 100.0 * shares.mean().unwrap());
    assert!(near >= CONFIDENCE && shares.mean() < Some(0.25));
}

#[test]
fn a_race_seldom_drops_the_best_even_among_equals() {
    let few_equals: Vec<f64> = (0..20).map(|point| if point < 2 { 0.6 } else { 0.3 }).collect();
    for (model, skills) in
        [(INDEPENDENT, &[0.6; 20][..]), (MODELS[3], &[0.95; 5]), (MODELS[2], &[0.5; 2]), (INDEPENDENT, &few_equals)]
    {
        let what = format!("a race of {} drops the best, {model:?}", skills.len());
        assert!(frequency(what, |rng| !race(model, skills, rng).0.contains(&0)) <= 1.0 - CONFIDENCE);
    }
}
