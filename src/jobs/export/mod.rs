//! A model as one Python module: the features, the code that applies its kind of network, and its weights.
//!
//! The `.py` files here are whole modules, so that they can be linted and type-checked. An export takes
//! of each what follows its first ruled line.

use std::path::Path;

use crate::engine::learn::{self, Dense, Network};
use crate::games::lightcycle::eval::model::{About, Model};
use crate::games::lightcycle::eval::q;
use crate::{Error, EventSink, OutputFile, Replaces, Result};

const HEAD: &str = include_str!("head.py.in");
const RULE: &str = "# ----";
const LINE_WIDTH: usize = 120;

/// Writes the model in `bytes` to `path`. Only an earlier export is overwritten.
pub fn write(name: &str, bytes: &[u8], path: &Path, events: &EventSink<'_>) -> Result<()> {
    if path.extension().is_none_or(|extension| extension != "py") {
        return Err(Error::bad_input(format!("Python could not import {}", path.display()))
            .remedy("end the name in .py, as in --out value.py"));
    }
    let out = OutputFile::claim(path, Replaces::Marked(b"A model for Tron, written by `lab export`"), events)?;
    let checked = |(network, about): (Network, About)| Model::new(&network, about.clone()).map(|_| (network, about));
    let (network, about) = learn::decode(bytes).and_then(checked).map_err(|error| error.context(name))?;
    out.write(module(name, network, &about))
}

fn module(name: &str, mut network: Network, about: &About) -> String {
    let flag = |flag| if flag { "True" } else { "False" };
    let turns = !matches!(about, About::Value(about) if !about.turns);
    // A JSON string is a Python string too, whatever the name holds.
    let mut settings = format!("MODEL = {}\n", serde_json::Value::from(name));
    settings += &format!("TURNS = {}  # whether the players take turns, or move at once\n", flag(turns));
    let mut weights = format!("{:-<LINE_WIDTH$}\n", format!("{RULE} Its weights "));
    let (typing, code) = match about {
        About::Value(about) => {
            settings +=
                &format!("CHAMBERS = {}  # whether the model uses the chamber features\n", flag(about.chambers));
            settings +=
                &format!("TANH = {}  # whether its output goes through tanh, or is cut off\n", flag(about.tanh));
            let names = about.features.iter().map(|name| format!("    \"{name}\",\n"));
            weights += &format!("\nINPUTS = [\n{}]\n", names.collect::<String>());
            ("NamedTuple, Sequence", include_str!("value_model.py"))
        }
        About::Q(about) => {
            settings += &format!("WIDTH, HEIGHT = {}, {}  # of the boards that it takes\n", about.width, about.height);
            // As a search rounds them.
            let board = &mut network.branches[0][0];
            for weight in board.weights.iter_mut().chain(&mut board.bias) {
                *weight = libm::roundf(*weight * q::ONE) / q::ONE;
            }
            for (name, layers) in ["BOARD", "LOCATIONS", "ACTION"].into_iter().zip(&network.branches) {
                weights += &stack(name, layers);
            }
            ("Any, NamedTuple, Sequence", include_str!("q_model.py"))
        }
    };
    let [features, code] = [include_str!("features.py"), code].map(|file| &file[file.find(RULE).unwrap_or(0)..]);
    let (head, trunk) = (HEAD.replace("{typing}", typing), stack("LAYERS", &network.trunk));
    format!("{head}{settings}\n{features}\n\n{code}\n\n{weights}{trunk}").replace('\r', "")
}

/// An assignment of a list with the weights and the bias of each layer.
fn stack(name: &str, layers: &[Dense]) -> String {
    let list = |values: &[f32]| format!("[{}]", values.iter().map(f32::to_string).collect::<Vec<_>>().join(", "));
    let layer = |layer: &Dense| {
        let rows: String = layer.rows().map(|row| format!("            {},\n", list(row))).collect();
        format!(
            "    (\n        np.array([  # a row for each of {} inputs\n{rows}        ]),\n        np.array({}),  # bias\n    ),\n",
            layer.inputs(),
            list(&layer.bias)
        )
    };
    format!("\n{name} = [\n{}]\n", layers.iter().map(layer).collect::<String>())
}
