//! A world and its TOML file.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::graph::{Graph, Label, MAX_DEGREE, MAX_LENGTH, MAX_NODES, Node};
use super::rules::{MAX_FUEL, MAX_SPEED, ROLES, Rules, Settings};
use crate::engine::scene::Point;
use crate::{Error, Result, Source};

pub const FILE_LIMIT: u64 = 4 << 20;
pub const DEFAULT_SETTINGS: Settings = Settings { speeds: [2, 1], fuel: 20 };
pub const SPEED_KEYS: [&str; 2] = ["missile_speed", "runner_speed"];
const KEYS: [&str; 8] = ["edges", ROLES[0], ROLES[1], "refuge", SPEED_KEYS[0], SPEED_KEYS[1], "fuel", "positions"];
const MAX_COORDINATE: f64 = 1e9;

#[derive(Clone, Debug)]
pub struct World {
    pub rules: Rules,
    /// Each runner's missile and the runner itself. There is at least one.
    pub starts: Vec<[Node; 2]>,
}

impl World {
    pub fn read(source: &Source) -> Result<Self> {
        let table = DeTable::parse(source.text()).map_err(|cause| {
            source
                .error(cause.span().unwrap_or(0..0), cause.message())
                .remedy("a world is TOML, such as edges = [[0, 1, 3], [1, 2, 2]], missile = 0, runner = 1, refuge = 2, a key a line")
        })?;
        Reader { source, table: table.get_ref() }.world()
    }

    /// Text that is equal for equal worlds, however their files were laid out.
    pub fn write(&self) -> String {
        let Rules { graph, refuge, settings } = &self.rules;
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let edges = graph
            .edges()
            .map(|(from, link)| format!("[{}, {}, {}]", graph.label(from), graph.label(link.to), link.length));
        let mut entries = vec![("edges", list(edges.collect()))];
        for (side, role) in ROLES.into_iter().enumerate() {
            entries.push((role, list(self.starts.iter().map(|start| graph.label(start[side]).to_string()).collect())));
        }
        entries.push(("refuge", graph.label(*refuge).to_string()));
        entries.extend(SPEED_KEYS.into_iter().zip(settings.speeds.map(|speed| speed.to_string())));
        entries.push(("fuel", settings.fuel.to_string()));
        if let Some(positions) = &graph.positions {
            let rows = graph.nodes().zip(positions).map(|(node, [x, y])| format!("[{}, {x}, {y}]", graph.label(node)));
            entries.push(("positions", list(rows.collect())));
        }
        entries.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    }
}

type Item<'a> = Spanned<DeValue<'a>>;

struct Reader<'a> {
    source: &'a Source,
    table: &'a DeTable<'a>,
}

impl<'a> Reader<'a> {
    fn world(&self) -> Result<World> {
        if let Some(key) = self.table.keys().find(|key| !KEYS.contains(&key.get_ref().as_ref())) {
            return Err(Error::unknown("key", key.get_ref(), KEYS).at(Some(&self.source.place(key.span()))));
        }
        let mut graph = self.graph(self.required("edges")?)?;
        let starts = self.starts(&graph)?;
        let refuge = self.node(&graph, self.required("refuge")?, "the refuge")?;
        graph.positions = self.table.get("positions").map(|item| self.positions(&graph, item)).transpose()?;
        let setting =
            |key, range, default| self.table.get(key).map_or(Ok(default), |item| self.whole(item, key, range));
        let speed = |side: usize| setting(SPEED_KEYS[side], 1..=MAX_SPEED, DEFAULT_SETTINGS.speeds[side]);
        let fuel = setting("fuel", 0..=MAX_FUEL, DEFAULT_SETTINGS.fuel)?;
        let settings = Settings { speeds: [speed(0)?, speed(1)?], fuel };
        Ok(World { rules: Rules { graph: Arc::new(graph), refuge, settings }, starts })
    }

    fn graph(&self, item: &Item<'_>) -> Result<Graph> {
        let mut lengths = BTreeMap::new();
        let mut degrees = BTreeMap::<Label, usize>::new();
        for edge in self.list(item, "edges", "[[0, 1, 3], [1, 2, 2]]")? {
            let [a, b, length] = self.triple(edge, "an edge", "[node, node, length]")?;
            let (a, b) = (self.label(a)?, self.label(b)?);
            let length = self.whole(length, "an edge's length", 1..=MAX_LENGTH)?;
            if a == b {
                return Err(self.error(
                    edge,
                    format!("this edge joins node {a} to itself"),
                    "join two different nodes",
                ));
            }
            match lengths.insert((a.min(b), a.max(b)), length) {
                Some(earlier) if earlier == length => continue,
                Some(earlier) => {
                    let message = format!("nodes {a} and {b} are already joined by an edge of length {earlier}");
                    return Err(self.error(edge, message, "keep one length, or put a node on the second way"));
                }
                None => {}
            }
            for end in [a, b] {
                let degree = degrees.entry(end).or_default();
                *degree += 1;
                if *degree > MAX_DEGREE {
                    let message = format!("node {end} has more than the limit of {MAX_DEGREE} edges");
                    return Err(self.error(edge, message, "remove some of them"));
                }
            }
            if degrees.len() > MAX_NODES {
                let message = format!("the world has more than the limit of {MAX_NODES} nodes");
                return Err(self.error(edge, message, "use a smaller world"));
            }
        }
        Ok(Graph::new(&lengths.into_iter().map(|((a, b), length)| (a, b, length)).collect::<Vec<_>>()))
    }

    fn starts(&self, graph: &Graph) -> Result<Vec<[Node; 2]>> {
        let [missiles, runners] = ROLES.map(|role| -> Result<Vec<Node>> {
            let item = self.required(role)?;
            let items =
                if item.get_ref().is_array() { self.list(item, role, "[1, 4]")? } else { std::slice::from_ref(item) };
            items.iter().map(|item| self.node(graph, item, &format!("the {role}'s start"))).collect()
        });
        let (missiles, runners) = (missiles?, runners?);
        if missiles.len() != 1 && missiles.len() != runners.len() {
            let message = format!("{} missiles do not match {} runner(s)", missiles.len(), runners.len());
            let remedy = "give a node for each runner's missile, or one node for all of them";
            return Err(self.error(self.required(ROLES[0])?, message, remedy));
        }
        Ok(missiles.into_iter().cycle().zip(runners).map(Into::into).collect())
    }

    fn positions(&self, graph: &Graph, item: &Item<'_>) -> Result<Vec<Point>> {
        let mut points = vec![None; graph.nodes().len()];
        for row in self.list(item, "positions", "[[0, 0, 0], [1, 2.5, 0]]")? {
            let [node, x, y] = self.triple(row, "a position", "[node, x, y]")?;
            let point = [self.coordinate(x)?, self.coordinate(y)?];
            if points[usize::from(self.node(graph, node, "a position")?)].replace(point).is_some() {
                return Err(self.error(row, "this node already has a position", "keep one of them"));
            }
        }
        let missing = |node| {
            let message = format!("node {} has no position", graph.label(node));
            self.error(item, message, "give every node one, or leave positions out")
        };
        graph.nodes().zip(points).map(|(node, point)| point.ok_or_else(|| missing(node))).collect()
    }

    fn node(&self, graph: &Graph, item: &Item<'_>, what: &str) -> Result<Node> {
        let label = self.label(item)?;
        graph.node(label).ok_or_else(|| {
            let message = format!("unknown node {label} for {what}: it has no edge");
            self.error(item, message, "name a node that is in edges, or add an edge to it")
        })
    }

    fn label(&self, item: &Item<'_>) -> Result<Label> {
        self.whole(item, "a node", 0..=Label::MAX)
    }

    fn whole(&self, item: &Item<'_>, what: &str, range: RangeInclusive<u32>) -> Result<u32> {
        let (low, high) = range.into_inner();
        let fits = |number: &f64| number.fract() == 0.0 && (f64::from(low)..=f64::from(high)).contains(number);
        let whole = number(item).filter(fits).map(|number| number as u32);
        whole.ok_or_else(|| self.unfit(item, what, &format!("a whole number from {low} to {high}")))
    }

    fn coordinate(&self, item: &Item<'_>) -> Result<f64> {
        let coordinate = number(item).filter(|number| number.abs() <= MAX_COORDINATE);
        coordinate.ok_or_else(|| self.unfit(item, "a coordinate", &format!("a number within ±{MAX_COORDINATE}")))
    }

    fn list<'b>(&self, item: &'b Item<'b>, what: &str, example: &str) -> Result<&'b [Item<'b>]> {
        let list = item.get_ref().as_array().map(|list| &list[..]).filter(|list| !list.is_empty());
        list.ok_or_else(|| self.unfit(item, what, &format!("a list such as {example}")))
    }

    fn triple<'b>(&self, item: &'b Item<'b>, what: &str, shape: &str) -> Result<&'b [Item<'b>; 3]> {
        let triple = item.get_ref().as_array().and_then(|list| list[..].try_into().ok());
        triple.ok_or_else(|| self.unfit(item, what, shape))
    }

    fn required(&self, key: &str) -> Result<&'a Item<'a>> {
        self.table.get(key).ok_or_else(|| {
            self.source.error(0..0, format!("the world has no {key}")).remedy("give edges, missile, runner and refuge")
        })
    }

    fn unfit(&self, item: &Item<'_>, what: &str, wanted: &str) -> Error {
        const LONGEST_QUOTED: usize = 40;
        let text = self.source.text().get(item.span()).filter(|text| text.len() <= LONGEST_QUOTED);
        self.error(item, format!("{what} cannot be {}", text.unwrap_or("this")), &format!("give {wanted}"))
    }

    fn error(&self, item: &Item<'_>, message: impl Into<String>, remedy: &str) -> Error {
        self.source.error(item.span(), message).remedy(remedy)
    }
}

fn number(item: &Item<'_>) -> Option<f64> {
    match item.get_ref() {
        DeValue::Integer(int) => i64::from_str_radix(int.as_str(), int.radix()).ok().map(|int| int as f64),
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "edges = [[0, 1, 3], [1, 2, 2]]\nmissile = 0\nrunner = 1\nrefuge = 2\n";

    fn read(text: &str) -> Result<World> {
        World::read(&Source::new("w.toml", text))
    }

    #[test]
    fn order_repeated_edges_and_spelled_out_defaults_change_nothing() {
        let other = "refuge=2\nfuel=20.0\nrunner=[1]\nmissile=0\nedges=[[2,1,2],[1,0,3],[0,1,3],]";
        assert_eq!(read(other).unwrap().write(), read(LINE).unwrap().write());
    }

    #[test]
    fn one_missile_node_serves_every_runner() {
        assert_eq!(read(&LINE.replace("runner = 1", "runner = [1, 2]")).unwrap().starts, [[0, 1], [0, 2]]);
    }

    #[test]
    fn each_mistake_is_named_with_its_place() {
        let mistakes = [
            ("runner = 1", "runner = 9", "3:10: unknown node 9 for the runner's start: it has no edge"),
            ("refuge = 2", "refuge = 3", "4:10: unknown node 3 for the refuge"),
            ("refuge = 2", "", "1:1: the world has no refuge"),
            ("refuge", "refuje", r#"4:1: unknown key "refuje": did you mean "refuge"?"#),
            ("1, 3]", "1, 0]", "1:17: an edge's length cannot be 0"),
            ("1, 3]", "1, 1.5]", "1:17: an edge's length cannot be 1.5"),
            ("1, 3]", "1]", "1:10: an edge cannot be [0, 1]"),
            ("[0, 1, 3]", "[-1, 1, 3]", "1:11: a node cannot be -1"),
            ("[0, 1, 3]", "[1, 1, 3]", "1:10: this edge joins node 1 to itself"),
            ("[1, 2, 2]", "[1, 0, 2]", "1:21: nodes 1 and 0 are already joined"),
            ("missile = 0", "missile = [0, 2]", "2:11: 2 missiles do not match 1 runner"),
            ("missile = 0", "missile = []", "2:11: missile cannot be []"),
            ("missile = 0", "missile = 0\nrunner_speed = 0", "3:16: runner_speed cannot be 0"),
            ("missile = 0", "missile = 0\nfuel = 1e9", "3:8: fuel cannot be 1e9"),
            ("missile = 0", "missile = 0\npositions = [[0, 0, 0]]", "3:13: node 1 has no position"),
            ("missile = 0", "missile = 0\npositions = [[0, nan, 0]]", "3:18: a coordinate cannot be nan"),
            ("missile = 0", "missile 0", "w.toml:2:9"),
        ];
        for (right, wrong, message) in mistakes {
            let error = read(&LINE.replace(right, wrong)).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn too_many_nodes_or_edges_at_a_node_are_refused() {
        let refusal = |edge: fn(usize) -> String| {
            let edges: Vec<String> = (1..=MAX_NODES).map(edge).collect();
            read(&format!("edges = [{}]", edges.join(","))).unwrap_err().message
        };
        assert!(refusal(|node| format!("[{}, {node}, 1]", node - 1)).contains("limit of 4096 nodes"));
        assert!(refusal(|node| format!("[0, {node}, 1]")).contains("limit of 255 edges"));
    }
}
