//! What a figure is about.

use std::fmt;
use std::sync::Arc;

use crate::Value;
use crate::run::Plan;

/// A bot at a sweep point, and its opponent if the figure is about one.
#[derive(Clone)]
pub struct Subject {
    pub(super) plan: Arc<Plan>,
    pub(crate) point: usize,
    pub(crate) bot: usize,
    pub(super) opponent: Option<usize>,
}

impl Subject {
    /// The name of the bot or solver.
    pub fn bot(&self) -> &str {
        &self.plan.bots[self.bot]
    }

    /// The name of its opponent.
    pub fn opponent(&self) -> Option<&str> {
        self.opponent.map(|opponent| &*self.plan.bots[opponent])
    }

    /// Each swept key, such as `mine.alpha`, with its value at this point.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.plan.swept.iter().map(String::as_str).zip(&self.plan.points[self.point].values)
    }

    /// Whether both are the same bot at the same point, whomever they meet.
    pub(crate) fn is(&self, other: &Self) -> bool {
        (self.bot, self.point) == (other.bot, other.point)
    }

    /// The value of one swept key.
    pub fn setting(&self, key: &str) -> Option<&Value> {
        self.settings().find_map(|(swept, value)| (swept == key).then_some(value))
    }
}

/// `mine against ta2`.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.bot())?;
        self.opponent().map_or(Ok(()), |opponent| write!(f, " against {opponent}"))
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} {:?}", self.settings().collect::<Vec<_>>())
    }
}
