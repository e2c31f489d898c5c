//! Models as safetensors files.
//!
//! Layer j of branch i is the tensors `branch.i.j.weight` (inputs × outputs) and `branch.i.j.bias`;
//! the trunk's are `trunk.j.*`. What the network means is JSON under one metadata key, since
//! several keys would be written in no fixed order.

use std::collections::HashMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Dense, Network};
use crate::{Error, Result};

const KEY: &str = "tron-lab";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header<T> {
    format: u32,
    about: T,
}

pub fn encode(network: &Network, about: &impl Serialize) -> Vec<u8> {
    let branches = network.branches.iter().enumerate().map(|(index, layers)| (format!("branch.{index}"), layers));
    let mut tensors = Vec::new();
    for (prefix, layers) in branches.chain([("trunk".to_owned(), &network.trunk)]) {
        for (index, layer) in layers.iter().enumerate() {
            let bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
            tensors.push((
                format!("{prefix}.{index}.weight"),
                vec![layer.inputs(), layer.outputs()],
                bytes(&layer.weights),
            ));
            tensors.push((format!("{prefix}.{index}.bias"), vec![layer.outputs()], bytes(&layer.bias)));
        }
    }
    let views = tensors.iter().map(|(name, shape, bytes)| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).expect("the shape is that of the values"))
    });
    let header = serde_json::to_string(&Header { format: FORMAT, about }).expect("the header is plain data");
    safetensors::serialize(views, Some(HashMap::from([(KEY.to_owned(), header)]))).expect("the tensors are valid")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(Network, T)> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::bad_input(format!("not a model of this lab ({cause})")).remedy("make one with lab train")
    };
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|cause| broken(&cause))?;
    let header =
        metadata.metadata().as_ref().and_then(|keys| keys.get(KEY)).ok_or_else(|| broken(&"it has no description"))?;
    let header: Header<serde_json::Value> = serde_json::from_str(header).map_err(|cause| broken(&cause))?;
    if header.format > FORMAT {
        return Err(
            Error::bad_input(format!("its format {} is newer than this lab's", header.format)).remedy("update lab")
        );
    }
    let about = serde_json::from_value(header.about).map_err(|cause| broken(&cause))?;

    let tensors = SafeTensors::deserialize(bytes).map_err(|cause| broken(&cause))?;
    let stack =
        |prefix: &str| (0..).map_while(|index| layer(&tensors, &format!("{prefix}.{index}"))).collect::<Vec<_>>();
    let branches = (0..).map(|index| stack(&format!("branch.{index}"))).take_while(|layers| !layers.is_empty());
    let network = Network { branches: branches.collect(), trunk: stack("trunk") };
    if !network.is_consistent() || 2 * network.layers().count() != tensors.len() {
        return Err(broken(&"its layers do not fit together"));
    }
    if !network.parameters().all(|parameter| parameter.is_finite()) {
        return Err(broken(&"some weights are not finite"));
    }
    Ok((network, about))
}

fn layer(tensors: &SafeTensors<'_>, name: &str) -> Option<Dense> {
    let tensor = |part| tensors.tensor(&format!("{name}.{part}")).ok().filter(|tensor| tensor.dtype() == Dtype::F32);
    let values =
        |tensor: &TensorView<'_>| tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let (weights, bias) = (tensor("weight")?, tensor("bias")?);
    let fits = matches!((weights.shape(), bias.shape()), (&[inputs, outputs], &[width]) if outputs == width && inputs.min(width) > 0);
    fits.then(|| Dense { weights: values(&weights), bias: values(&bias) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_model_survives_its_file_and_no_part_of_the_file_passes_for_one() {
        let network = Network::new(7, &[vec![5, 4, 3], vec![2, 3]], &[4], &mut Rng::seeded(0));
        let bytes = encode(&network, &"about");
        assert_eq!(decode::<String>(&bytes).unwrap(), (network, "about".into()));
        assert!((0..bytes.len()).all(|length| decode::<String>(&bytes[..length]).is_err()));
    }
}
