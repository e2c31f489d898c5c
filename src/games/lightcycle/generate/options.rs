//! The options that every family takes.

use super::like::Style;
use super::size::SizeRange;
use super::sketch::Sketch;
use super::symmetry_group::SymmetryGroup;
use super::template::Template;
use crate::catalog::EXAMPLES;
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
    /// Otherwise each map has the size of the example that it starts from.
    pub size_is_given: bool,
    /// None where each map has the symmetry of its example.
    pub group: Option<SymmetryGroup>,
    /// Where this and `powerups` are None, the family chooses.
    pub density: Option<f64>,
    pub powerups: Option<usize>,
    pub kinds: Vec<Tile>,
    pub separated: bool,
    pub mirror_wins: bool,
    pub style: Option<Style>,
    pub template: Option<Template>,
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
        Param::new("template", ValueType::Maps, "A map file whose cells stay; the family fills those marked ."),
    ]
}

/// Those of the family `like`, which takes from its examples whatever is not given.
pub fn declared_with_examples() -> Vec<Param> {
    let examples = Param::new(EXAMPLES, ValueType::Maps, "The examples: named maps, files, folders or patterns");
    let rest = declared().into_iter().map(|param| match param.name {
        "size" | "symmetry" | "kinds" => Param { default: None, ..param },
        _ => param,
    });
    [examples].into_iter().chain(rest).collect()
}

impl GeneratorOptions {
    pub fn read(given: &Params) -> Result<Self> {
        let params = given.checked(&[declared(), declared_with_examples()].concat())?;
        let at = |key| {
            let place = params.place_of(key);
            move |error: Error| error.at(place)
        };
        let size = params.get("size").expect("it has a default").to_string();
        let size = || SizeRange::parse(&size, params.text("parity")).map_err(at("size"));
        let (symmetry, separated) = (params.text("symmetry"), params.flag("separated"));
        let group = SymmetryGroup::OFFERED.into_iter().find(|group| group.name == symmetry);
        let given_group = given.get("symmetry").and(group);
        let style =
            params.get(EXAMPLES).map(|_| Style::read(&params.sources(EXAMPLES))).transpose().map_err(at(EXAMPLES))?;
        let template = match &params.sources("template")[..] {
            [] => None,
            [source] => Some(Template::read(source, given_group, separated)?),
            _ => return Err(params.error("template", "there are several templates").remedy("name one file")),
        };
        let (size, group) = match (&template, &style) {
            (Some(Template { sketch, .. }), _) => {
                if given.get("size").is_some() && size()?.extremes() != [sketch.size(); 2] {
                    return Err(params.error("size", "the template has another size").remedy("leave out the size"));
                }
                (SizeRange::of(vec![sketch.size()])?, Some(sketch.group))
            }
            (None, Some(style)) if given.get("size").is_none() => {
                (SizeRange::of(style.sizes(params.text("parity"))?).map_err(at(EXAMPLES))?, given_group)
            }
            (None, Some(_)) => (size()?, given_group),
            (None, None) => (size()?, group),
        };
        let own_kinds =
            style.as_ref().map(Style::powerups).filter(|own| given.get("kinds").is_none() && !own.is_empty());
        let options = Self {
            size,
            size_is_given: given.get("size").is_some() || template.is_some(),
            group,
            density: params.get("density").and_then(Value::as_float),
            powerups: params.get("powerups").map(|_| params.count("powerups")),
            kinds: own_kinds.map_or_else(|| kinds(&params), Ok).map_err(at("kinds"))?,
            separated,
            mirror_wins: params.flag("mirror_wins"),
            style,
            template,
        };
        if options.group.is_some_and(SymmetryGroup::needs_square) && !options.size.is_square() {
            return Err(params
                .error("symmetry", format!("{symmetry} symmetry needs a square board, not {}", options.size))
                .remedy("give one side as the size, or choose rotate180, left_right, up_down or four_fold"));
        }
        Ok(options)
    }

    /// What a family starts from.
    pub fn blank(&self, (width, height): (usize, usize), group: SymmetryGroup) -> Sketch {
        if let Some(template) = &self.template {
            return template.sketch.clone();
        }
        let mut sketch = Sketch::new(width, height, group);
        if self.separated {
            sketch.divide();
        }
        sketch
    }

    /// Locked cells have only the symmetry that was asked for.
    pub fn allows_more_symmetry(&self) -> bool {
        !self.separated && self.template.is_none()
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
