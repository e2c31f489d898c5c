//! The options that every family takes.

use super::size::SizeRange;
use super::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::Tile;
use crate::{Error, Param, Params, Result, Value, ValueType};

const KINDS: [(&str, Tile); 5] = [
    ("mystery", Tile::RandomPowerup),
    ("trap", Tile::Trap),
    ("armor", Tile::Armor),
    ("speed", Tile::Speed),
    ("bomb", Tile::Bomb),
];

pub struct GeneratorOptions {
    pub size: SizeRange,
    pub group: SymmetryGroup,
    /// Where this and `powerups` are None, the family chooses.
    pub density: Option<f64>,
    pub powerups: Option<usize>,
    pub kinds: Vec<Tile>,
    pub separated: bool,
    pub mirror_wins: bool,
}

pub fn declared() -> Vec<Param> {
    vec![
        Param::new("size", ValueType::Any, "Border included: 13, \"15x11\" or a range such as \"11-17\"").or(13),
        Param::choice("parity", &["any", "odd", "even"], "Which sides of a size range are used").or("any"),
        Param::choice("symmetry", &SymmetryGroup::OFFERED.map(|group| group.name), "The symmetry that every map has")
            .or(SymmetryGroup::ROTATE_180.name),
        Param::float("density", 0.0..=0.5, "The share of walls inside the border; else the family chooses"),
        Param::int("powerups", 0..=1000, "The number of powerups; else the family chooses"),
        Param::new("kinds", ValueType::List, "Powerups to draw from: mystery, trap, armor, speed, bomb")
            .or(vec![Value::from("mystery")]),
        Param::flag("separated", "Put a wall between the players").or(false),
        Param::flag("mirror_wins", "Allow maps that player 2 surely wins by mirroring; secret never does").or(true),
    ]
}

impl GeneratorOptions {
    pub fn read(params: &Params) -> Result<Self> {
        let params = params.checked(&declared())?;
        let at = |key| {
            let place = params.place_of(key);
            move |error: Error| error.at(place)
        };
        let size = params.get("size").expect("it has a default").to_string();
        let symmetry = params.text("symmetry");
        let options = Self {
            size: SizeRange::parse(&size, params.text("parity")).map_err(at("size"))?,
            group: SymmetryGroup::OFFERED.into_iter().find(|group| group.name == symmetry).expect("it was checked"),
            density: params.get("density").and_then(Value::as_float),
            powerups: params.get("powerups").map(|_| params.count("powerups")),
            kinds: kinds(&params).map_err(at("kinds"))?,
            separated: params.flag("separated"),
            mirror_wins: params.flag("mirror_wins"),
        };
        if options.group.needs_square() && !options.size.is_square() {
            return Err(params
                .error("symmetry", format!("{symmetry} symmetry needs a square board, not {}", options.size))
                .remedy("give one side as the size, or choose rotate180, left_right, up_down or four_fold"));
        }
        Ok(options)
    }
}

fn kinds(params: &Params) -> Result<Vec<Tile>> {
    let known = KINDS.map(|(name, _)| name);
    let tile = |name: String| {
        let found = KINDS.iter().find(|(known, _)| *known == name);
        found.map(|&(_, tile)| tile).ok_or_else(|| Error::unknown("powerup", &name, known))
    };
    match params.get("kinds") {
        Some(Value::List(names)) if !names.is_empty() => names.iter().map(Value::to_string).map(tile).collect(),
        _ => Err(Error::bad_input("kinds is empty").remedy(format!("list some of: {}", known.join(", ")))),
    }
}
