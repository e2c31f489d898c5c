//! A chase as a scene: the graph, the refuge, and both players with the routes they have taken.

use super::State;
use super::graph::Node;
use super::layout::layout;
use super::rules::{MISSILE, ROLES, RUNNER};
use crate::problem::Player;
use crate::problem::scene::{Dot, Graph, Ink, Line, Picture, Point, Scene};

const REFUGE: Ink = Ink::Item(2);
/// Past this many nodes, labels would cover the drawing.
const MAX_LABELLED_NODES: usize = 150;

pub fn scene(state: &State, previous: Option<&Scene>) -> Scene {
    let mut drawing = match previous {
        Some(Scene { picture: Picture::Graph(earlier), .. }) => earlier.clone(),
        _ => background(state),
    };
    // The nodes come first among the dots, and the routes last among the lines.
    drawing.dots.truncate(state.rules.graph.nodes().len());
    let first_route = drawing.lines.len() - Player::BOTH.len();
    for player in Player::BOTH {
        let leg = state.chase.legs[player];
        let [from, to] = [leg.from, leg.to].map(|node| drawing.dots[usize::from(node)].at);
        let at = [0, 1].map(|axis| from[axis] + state.progress(player) * (to[axis] - from[axis]));
        drawing.lines[first_route + player as usize].points.push(at);
        drawing.dots.push(Dot { at, ink: Ink::Piece(player), label: ROLES[player][..1].to_uppercase() });
    }
    drawing.text = vec![whereabouts(state, MISSILE), whereabouts(state, RUNNER)];
    drawing.text.push(format!("refuge at {}", state.rules.graph.label(state.rules.refuge)));
    Scene { caption: caption(state), picture: Picture::Graph(drawing) }
}

fn background(state: &State) -> Graph {
    let graph = &state.rules.graph;
    let points: Vec<Point> = graph.positions.clone().unwrap_or_else(|| layout(graph));
    let at = |node: Node| points[usize::from(node)];
    let label = |number: u32| if points.len() <= MAX_LABELLED_NODES { number.to_string() } else { String::new() };
    let edges = graph.edges().map(|(from, link)| Line {
        points: vec![at(from), at(link.to)],
        ink: Ink::Barrier,
        label: label(link.length),
    });
    let routes = Player::BOTH.map(|player| Line { points: Vec::new(), ink: Ink::Trail(player), label: String::new() });
    let dots = graph.nodes().map(|node| {
        let ink = if node == state.rules.refuge { REFUGE } else { Ink::Empty };
        Dot { at: at(node), ink, label: label(graph.label(node)) }
    });
    Graph { lines: edges.chain(routes).collect(), dots: dots.collect(), text: Vec::new() }
}

fn whereabouts(state: &State, player: Player) -> String {
    let (rules, leg) = (&state.rules, state.chase.legs[player]);
    let [from, to] = [leg.from, leg.to].map(|node| rules.graph.label(node));
    let arrival = rules.subticks(leg.arrival);
    if arrival == rules.time(&state.chase) {
        format!("{} at {to}", ROLES[player])
    } else {
        format!("{} from {from} to {to}, due at {}", ROLES[player], rules.steps(arrival))
    }
}

fn caption(state: &State) -> String {
    let time = state.rules.steps(state.rules.time(&state.chase));
    match state.chase.ending {
        Some(ending) => format!("{} {time}", ending.reason),
        None => format!("Time {time} of {}: the {} chooses", state.rules.settings.fuel, ROLES[state.chase.to_move()]),
    }
}
