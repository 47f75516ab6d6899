"""A BERT-family model's safetensors weights become an int8 model for CTranslate2.

CTranslate2's own converter needs torch, so its model specification is filled in from numpy here.
"""

from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401 (importing it teaches numpy bfloat16)
import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from gefl.support.arrays import Array


class _Family(NamedTuple):
    """What a family calls the parts of a layer, and where its positions start."""

    layer: str = "encoder.layer"
    query_key_value: str = "attention.self.query attention.self.key attention.self.value"
    attended: str = "attention.output.dense"
    attended_norm: str = "attention.output.LayerNorm"
    widened: str = "intermediate.dense"
    narrowed: str = "output.dense"
    narrowed_norm: str = "output.LayerNorm"
    first_position: int = 0


FAMILIES = {
    "bert": _Family(),
    "roberta": _Family(first_position=2),
    "xlm-roberta": _Family(first_position=2),
    "camembert": _Family(first_position=2),
    "mpnet": _Family(
        query_key_value="attention.attn.q attention.attn.k attention.attn.v",
        attended="attention.attn.o",
        attended_norm="attention.LayerNorm",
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


def convert(weights_file: Path, config: dict[str, Any], folder: Path) -> None:
    """Write the converted model into `folder`. A part that the weights lack raises a KeyError."""
    family, weights = FAMILIES[config["model_type"]], _weights(weights_file)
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
    if is_relative:  # the runtime then adds no positions, so they are passed as token types
        encoder.embeddings[1].weight = positions
    else:
        encoder.position_encodings.encodings = positions + first_type
    set_norm(encoder.layernorm_embedding, "embeddings", "LayerNorm")
    for number, layer in enumerate(encoder.layer):
        prefix, attention = f"{family.layer}.{number}", layer.self_attention
        set_linear(attention.linear[0], prefix, family.query_key_value)
        set_linear(attention.linear[1], prefix, family.attended)
        set_norm(attention.layer_norm, prefix, family.attended_norm)
        set_linear(layer.ffn.linear_0, prefix, family.widened)
        set_linear(layer.ffn.linear_1, prefix, family.narrowed)
        set_norm(layer.ffn.layer_norm, prefix, family.narrowed_norm)
        if is_relative:
            attention.relative_attention_bias = weights[_RELATIVE_BIAS]
            attention.relative_attention_max_distance = np.int32(128)

    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary(list(map(str, range(len(weights[_WORDS])))))  # it is given ids
    model.config.unk_token = "0"
    model.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))


def _weights(file: Path) -> dict[str, Array]:
    """By the names of a bare encoder, also where a task's head wraps it."""
    stored = load_file(file)
    prefix = next((name.removesuffix(_WORDS) for name in stored if name.endswith(_WORDS)), "")
    return {
        name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): (
            values.astype(np.float32, copy=False)
        )
        for name, values in stored.items()
    }
