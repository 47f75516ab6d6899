"""A BERT-family model's safetensors weights become an int8 model for CTranslate2.

CTranslate2's own converter needs torch, so its model specification is filled in from numpy here.
"""

from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401 (importing it teaches numpy bfloat16)
import numpy as np
from ctranslate2 import specs
from safetensors import SafetensorError
from safetensors.numpy import load_file

from gefl.support.arrays import Array
from gefl.support.errors import GeflError


class _Family(NamedTuple):
    """What a family calls the parts of a layer, and where its positions start."""

    layer: str = "encoder.layer"
    query_key_value: str = "attention.self.query attention.self.key attention.self.value"
    attention_output: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    intermediate: str = "intermediate.dense"
    output: str = "output.dense"
    output_norm: str = "output.LayerNorm"
    first_position: int = 0


FAMILIES = {
    "bert": _Family(),
    "roberta": _Family(first_position=2),
    "xlm-roberta": _Family(first_position=2),
    "camembert": _Family(first_position=2),
    "mpnet": _Family(
        query_key_value="attention.attn.q attention.attn.k attention.attn.v",
        attention_output="attention.attn.o",
        attention_norm="attention.LayerNorm",
        first_position=2,
    ),
    "distilbert": _Family(
        "transformer.layer",
        "attention.q_lin attention.k_lin attention.v_lin",
        "attention.out_lin",
        "sa_layer_norm",
        "ffn.lin1",
        "ffn.lin2",
        "output_layer_norm",
    ),
}
_ACTIVATIONS = {"gelu": "GELU", "gelu_new": "GELUTanh", "relu": "RELU"}
_WORDS = "embeddings.word_embeddings.weight"
_RELATIVE_BIAS = "encoder.relative_attention_bias.weight"


def convert(weights_file: Path, config: dict[str, Any], folder: Path, name: str) -> None:
    """Write the converted model, or refuse one that would not give its true vectors.

    Args:
        weights_file: The encoder's model.safetensors.
        config: The content of its config.json.
        folder: Where the converted model goes.
        name: What messages call the encoder.
    """
    if (kind := config.get("model_type")) not in FAMILIES:
        raise GeflError(
            f"The encoder {name} is of type '{kind}', which gefl cannot run. Choose one of the "
            f"types {', '.join(FAMILIES)}."
        )
    try:
        if config.get("position_embedding_type", "absolute") != "absolute":
            raise ValueError(f"its positions are {config['position_embedding_type']}")
        _model_spec(FAMILIES[kind], _weights(weights_file), config).save(str(folder))
    except SafetensorError as error:
        raise GeflError(
            f"{weights_file} is damaged or cut short ({error}). Get a new copy of the encoder."
        ) from error
    except (KeyError, ValueError, TypeError) as error:
        raise GeflError(
            f"The encoder {name} is not a plain {kind} model ({error}). Choose another encoder."
        ) from error


def _model_spec(family: _Family, weights: dict[str, Array], config: dict[str, Any]) -> Any:
    heads = config.get("num_attention_heads") or config["n_heads"]
    is_relative = _RELATIVE_BIAS in weights
    encoder = specs.TransformerEncoderSpec(
        config.get("num_hidden_layers") or config["n_layers"],
        heads,
        pre_norm=False,
        activation=specs.Activation[_ACTIVATIONS[config.get("hidden_act") or config["activation"]]],
        layernorm_embedding=True,
        relative_attention_bias=is_relative,
        num_source_embeddings=1 + is_relative,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )

    def set_linear(spec: Any, prefix: str, names: str) -> None:
        spec.weight, spec.bias = (
            np.concatenate([weights[f"{prefix}.{name}.{part}"] for name in names.split()])
            for part in ("weight", "bias")
        )

    def set_norm(spec: Any, prefix: str, name: str) -> None:
        spec.gamma, spec.beta = (weights[f"{prefix}.{name}.{part}"] for part in ("weight", "bias"))

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights[_WORDS]
    # Every token is of the first type, so that type's vector can join the positions'.
    first_type = weights.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))[0]
    positions = weights["embeddings.position_embeddings.weight"][family.first_position :]
    # With relative attention the runtime adds no positions, so they are passed as token types.
    if is_relative:
        encoder.embeddings[1].weight = positions
    else:
        encoder.position_encodings.encodings = positions + first_type
    set_norm(encoder.layernorm_embedding, "embeddings", "LayerNorm")
    for number, layer in enumerate(encoder.layer):
        prefix, attention = f"{family.layer}.{number}", layer.self_attention
        set_linear(attention.linear[0], prefix, family.query_key_value)
        set_linear(attention.linear[1], prefix, family.attention_output)
        set_norm(attention.layer_norm, prefix, family.attention_norm)
        set_linear(layer.ffn.linear_0, prefix, family.intermediate)
        set_linear(layer.ffn.linear_1, prefix, family.output)
        set_norm(layer.ffn.layer_norm, prefix, family.output_norm)
        if is_relative:
            attention.relative_attention_bias = weights[_RELATIVE_BIAS]
            attention.relative_attention_max_distance = np.int32(128)

    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary(list(map(str, range(len(weights[_WORDS])))))  # Its tokens are ids.
    model.config.unk_token = "0"
    model.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    model.validate()
    model.optimize(quantization="int8")
    return model


def _weights(file: Path) -> dict[str, Array]:
    """The weights under the names that a bare encoder uses, even if a task's head wraps it."""
    stored = load_file(file)
    prefix = next((name.removesuffix(_WORDS) for name in stored if name.endswith(_WORDS)), "")
    return {
        name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): (
            values.astype(np.float32, copy=False)
        )
        for name, values in stored.items()
    }
