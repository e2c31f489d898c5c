//! What all games of an environment share: the rules, the maps and the opponent, read from a spec.

use crate::engine::{Player, Starts};
use crate::games::lightcycle::generate::MapGenerator;
use crate::games::lightcycle::{GridGame, PreparedMap};
use crate::jobs::positions::planes::Shape;
use crate::run::{Entrant, MapSource};
use crate::spec::{BotSpec, Experiment, Maps};
use crate::{Error, Event, Lab, Result};

pub struct Setup<G: GridGame> {
    pub game: G,
    pub sources: Vec<MapSource<PreparedMap>>,
    /// For each source.
    pub starts: Vec<Starts>,
    pub opening_plies: usize,
    /// Without one, the caller moves for both players.
    pub opponent: Option<Entrant<G>>,
    /// Whether the opponent's moves take as long as its budget allows.
    pub searches: bool,
    /// The learner's; without one, it is drawn for each game.
    pub seat: Option<Player>,
    /// It holds every map.
    pub shape: Shape,
    /// Whether games keep the scene that rendering needs.
    pub renders: bool,
}

impl<G: GridGame> Setup<G> {
    /// The opponent is the experiment's first, if it has any. Its players are not used.
    pub fn new(lab: &Lab, experiment: &Experiment, seat: Option<Player>, renders: bool) -> Result<Self> {
        let (point, starts) = (&experiment.points[0], experiment.entry_starts());
        let game = G::new(&point.rules)?;
        let bot = experiment.opponents.first().map(|name| &*point.bots[name]);
        let searches = bot.is_some_and(|bot| bot.kind == "path" || bot.params.get("eval").is_some());
        let opponent = bot.map(|bot| opponent(&game, bot, lab));
        let (opponent, mut sources, mut shape) = (opponent.transpose()?, Vec::new(), Shape::default());
        let mut warnings = experiment.warnings.clone();
        for (entry, &starts) in experiment.maps.iter().zip(&starts) {
            let at_entry = |error: Error| error.at(entry.place.as_ref());
            let source = MapSource::load(&game, &entry.maps).map_err(at_entry)?;
            for prepared in source.fixed() {
                opponent.iter().try_for_each(|opponent| opponent.accepts(prepared)).map_err(at_entry)?;
                shape = shape.max(Shape { height: prepared.map.height(), width: prepared.map.width() });
            }
            if let Maps::Fresh { family, options } = &entry.maps {
                let (width, height) = MapGenerator::new(family, options)?.largest();
                shape = shape.max(Shape { height, width });
            }
            let warning = source.fixed().iter().find_map(|map| game.map_warning(map, starts));
            warnings.extend(warning.map(|warning| format!("{}: {warning}", entry.label)));
            sources.push(source);
        }
        warnings.into_iter().for_each(|warning| (lab.events)(Event::Warning(warning)));
        Ok(Self {
            game,
            sources,
            starts,
            opening_plies: experiment.opening_plies,
            opponent,
            searches,
            seat,
            shape,
            renders,
        })
    }
}

fn opponent<G: GridGame>(game: &G, bot: &BotSpec, lab: &Lab) -> Result<Entrant<G>> {
    if bot.outside {
        return Err(Error::bad_input(format!("the opponent is a {} bot, and must be a built-in one", bot.kind))
            .remedy("choose one that `lab bots` lists, or move for both players in tron_lab.env()"));
    }
    Ok(Entrant::built_in(game.bot(&bot.kind, &bot.params, &lab.registry)?.factory, bot.budget))
}
