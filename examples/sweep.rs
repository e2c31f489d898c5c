//! Sweeps a bot's search depth, and prints the best one: `cargo run --release --example sweep`.

use tron_lab::{Lab, Spec};

fn main() -> tron_lab::Result<()> {
    let spec = Spec::new("depths")
        .set("players", ["alphabeta"])
        .set("opponents", ["ta2"])
        .set("games", 200)
        .set("sweep.alphabeta.depth", [1, 2, 4, 6]);
    let lab = Lab::new();
    let outcome = lab.run(&lab.experiment(spec)?)?;

    for best in outcome.best_points() {
        if let (Some(depth), Some(win_rate)) = (best.subject.setting("alphabeta.depth"), best.mean) {
            println!("Depth {depth} is best: {} wins {:.1}%.", best.subject, 100.0 * win_rate.value);
        }
    }
    outcome.findings().iter().for_each(|finding| println!("{finding}"));
    Ok(())
}
