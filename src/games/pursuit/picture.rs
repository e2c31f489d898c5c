//! A chase as a scene: the graph, the refuge, and both players with the routes they have taken.

use super::State;
use super::graph::Node;
use super::layout::layout;
use super::rules::{EndReason, MISSILE, ROLES, RUNNER};
use crate::engine::scene::{Dot, GraphPicture, Ink, Picture, PlayerNames, Point, Polyline, Scene, Square};
use crate::engine::{GameResult, Player};

const LETTERS: [char; 2] = ['M', 'R'];
const REFUGE: Ink = Ink::Item(2);
/// Past this many nodes, labels would cover the drawing.
const MAX_LABELLED_NODES: usize = 150;

pub fn scene(state: &State, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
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
        drawing.dots.push(Dot { at, ink: Ink::Piece(player), label: LETTERS[player].into() });
    }
    // After a catch both stand on one spot, and the winner should be the one on top.
    if state.chase.result() == Some(GameResult::Win(MISSILE)) {
        let count = drawing.dots.len();
        drawing.dots.swap(count - 2, count - 1);
    }
    drawing.text = vec![whereabouts(state, MISSILE), whereabouts(state, RUNNER)];
    drawing.text.push(format!("refuge at {}", state.rules.graph.label(state.rules.refuge)));
    let name = |player: Player| format!("{} ({})", names[player], ROLES[player]);
    let mut key =
        Vec::from(Player::BOTH.map(|player| (Square::new(LETTERS[player], Ink::Piece(player)), name(player))));
    key.push((Square::new(' ', REFUGE), "the runner's refuge".into()));
    Scene { caption: caption(state, name), picture: Picture::Graph(drawing), key }
}

fn background(state: &State) -> GraphPicture {
    let graph = &state.rules.graph;
    let points: Vec<Point> = graph.positions.clone().unwrap_or_else(|| layout(graph));
    let at = |node: Node| points[usize::from(node)];
    let label = |number: u32| if points.len() <= MAX_LABELLED_NODES { number.to_string() } else { String::new() };
    let edges = graph.edges().map(|(from, link)| Polyline {
        points: vec![at(from), at(link.to)],
        ink: Ink::Barrier,
        label: label(link.length),
    });
    let routes =
        Player::BOTH.map(|player| Polyline { points: Vec::new(), ink: Ink::Trail(player), label: String::new() });
    let dots = graph.nodes().map(|node| {
        let ink = if node == state.rules.refuge { REFUGE } else { Ink::Empty };
        Dot { at: at(node), ink, label: label(graph.label(node)) }
    });
    GraphPicture { lines: edges.chain(routes).collect(), dots: dots.collect(), text: Vec::new() }
}

fn whereabouts(state: &State, player: Player) -> String {
    let (rules, leg) = (&state.rules, state.chase.legs[player]);
    let [from, to] = [leg.from, leg.to].map(|node| rules.graph.label(node));
    let arrival = rules.subticks(leg.arrival);
    if arrival == rules.time(&state.chase) {
        format!("{} at {to}", ROLES[player])
    } else {
        format!("{} from {from} to {to}, due at {}", ROLES[player], rules.decimal_steps(arrival))
    }
}

fn caption(state: &State, name: impl Fn(Player) -> String) -> String {
    let (rules, chase) = (&state.rules, &state.chase);
    let time = rules.decimal_steps(rules.time(chase));
    // When both leave at once, the runner chooses last.
    let under_way = Player::BOTH.into_iter().filter(|&player| chase.legs[player].from != chase.legs[player].to);
    let last = under_way.max_by_key(|&player| chase.legs[player].departure);
    let moved =
        last.map(|player| format!("{} heads for node {}. ", name(player), rules.graph.label(chase.legs[player].to)));
    moved.unwrap_or_default()
        + &match (chase.ending, chase.result()) {
            (Some(ending), Some(GameResult::Win(winner))) => {
                let what = match ending.reason {
                    EndReason::Caught => "The missile catches the runner",
                    EndReason::Escaped => "The runner reaches the refuge",
                    EndReason::Timeout => "The missile runs out of fuel",
                };
                format!("{what} at time {time}: {} wins.", name(winner))
            }
            _ => format!("Time {time} of {}: {} chooses.", rules.settings.fuel, name(chase.to_move())),
        }
}
