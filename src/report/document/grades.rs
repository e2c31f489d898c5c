//! What a grader reads first: each student's points, and who needs a look.

use super::class::faults;
use super::listed;
use super::table::{FAULTS, Table, field};
use crate::numbers;
use crate::report::analysis::{Analysis, Grade};
use crate::report::labels::{Format, capitalised, joined};

pub fn points(points: f64) -> String {
    numbers::brief(points, 5)
}

pub fn table(analysis: &Analysis) -> Table {
    let (plan, mut table) = (&*analysis.plan, Table::new("Grades", "grades.csv"));
    (table.is_main, table.is_roster) = (true, true);
    for grade in &analysis.grades {
        let name = &plan.bots[grade.bot];
        let [public, withheld] = grade.means.map(|mean| mean.map(|mean| Format::PERCENT.value(mean.value)));
        let notes = [
            plan.set_aside.get(name).map(|reason| reason.split_whitespace().collect::<Vec<_>>().join(" ")),
            (grade.borderline() > 0).then(|| format!("{} borderline", grade.borderline())),
            grade.has_withheld_gap().then(|| "far worse on withheld maps".into()),
        ];
        let texts = vec![
            field(capitalised(plan.trial.words.bot), name),
            field("Points", format!("{} of {}", points(grade.points()), points(grade.max_points()))),
            field("Public", public.unwrap_or_default()),
            field("Withheld", withheld.unwrap_or_default()),
            field(FAULTS, faults(grade.faults)),
            field("Note", joined(notes.into_iter().flatten())),
        ];
        table.add(texts, Vec::new());
    }
    table
}

pub fn findings(analysis: &Analysis) -> Vec<String> {
    let (plan, grades) = (&*analysis.plan, &analysis.grades);
    let names = |is_one: fn(&Grade) -> bool| {
        listed(grades.iter().filter(|grade| is_one(grade)).map(|grade| plan.bots[grade.bot].clone()))
    };
    let mut all: Vec<f64> = grades.iter().map(Grade::points).collect();
    all.sort_by(f64::total_cmp);
    let median = points(f64::midpoint(all[(all.len() - 1) / 2], all[all.len() / 2]));
    let full = grades.iter().filter(|grade| grade.points() == grade.max_points()).count();
    let mut findings = vec![format!(
        "Of {}, {full} earned full points and {} could not start. The median is {median}.",
        numbers::counted(grades.len() as u64, "submission"),
        plan.set_aside.len()
    )];
    let borderline = names(|grade| grade.borderline() > 0);
    findings.extend((!borderline.is_empty()).then(|| {
        format!("Borderline, and so decided by the estimate: a claim of {borderline}. More games may settle it.")
    }));
    let far_below = names(Grade::has_withheld_gap);
    findings.extend((!far_below.is_empty()).then(|| {
        format!(
            "Far worse on withheld maps than on public ones: {far_below}. Such a bot may be fitted to the public maps."
        )
    }));
    findings
}
