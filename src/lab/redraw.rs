//! Writing a run's outputs again with other chart settings, which the journal then keeps.

use std::path::Path;

use super::{Lab, Outcome};
use crate::run::{Plan, Results};
use crate::spec::Spec;
use crate::{Result, report};

impl Lab {
    /// Starts from the `[charts]` of `spec`, or else of the run's own spec if they were edited, or else from
    /// the stored ones. `settings` are those of `--set`.
    pub(crate) fn redraw(&self, folder: &Path, spec: Option<Spec>, settings: &[String]) -> Result<Outcome> {
        self.install(|| {
            let mut results = Results::open(folder, &self.registry)?;
            let (plan, stored) = (results.plan.clone(), results.plan.written_charts());
            let spec = spec.or_else(|| self.edited_spec(&plan));
            if spec.is_some() || !settings.is_empty() {
                let spec = spec.unwrap_or_else(|| Spec::of_charts(stored.as_ref())).set_from_text(settings)?;
                let file = spec.spec_file().or_else(|| plan.spec_file.clone());
                let charts = spec.charts(&plan.trial)?;
                if charts != stored || file != plan.spec_file {
                    results.set_charts(charts, file)?;
                }
                self.warn(report::idle_chart_settings(&results.plan));
            }
            self.conclude(results, Some(folder))
        })
    }

    /// The spec that was run, if it is still there and its `[charts]` are no longer what they were.
    fn edited_spec(&self, plan: &Plan) -> Option<Spec> {
        let known = plan.spec_file.as_ref().filter(|known| Path::new(&known.path).is_file())?;
        let unread = format!("{} can no longer be read as a spec, so the charts keep their settings", known.path);
        let spec = Spec::open(&known.path).inspect_err(|_| self.warn([unread])).ok()?;
        (spec.spec_file()?.charts != known.charts).then(|| {
            self.note(format!("[charts] has changed in {}, and the charts follow it", known.path));
            spec
        })
    }
}
