"""Write the reference vectors that tests/encoder holds gefl's encoders to.

sentence-transformers computes them in float32: for the two default encoders, and for a tiny model
of each supported family, with random weights. Run this where torch and sentence-transformers are
installed; it does not import gefl.
"""

import json
import string
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize, Pooling, Transformer
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

FIXTURES = Path(__file__).parents[1] / "tests" / "encoder" / "fixtures"
TEXTS = [
    "where is my parcel",
    "i was charged twice for one order and nobody answers",
    "hello",
    "Où est mon colis ? 我的包裹在哪里",
]
DEFAULTS = {
    "intfloat/e5-small-v2": "query: ",
    "ibm-granite/granite-embedding-107m-multilingual": "",
}
FAMILIES = {
    "bert": ("mean", ""),
    "distilbert": ("max", ""),
    "roberta": ("cls", ""),
    "xlm-roberta": ("mean", "topic "),
    "camembert": ("mean_sqrt_len_tokens", ""),
    "mpnet": ("mean", ""),
}
"""The pooling and the prompt of each tiny model."""


def letter_tokenizer() -> PreTrainedTokenizerFast:
    letters = string.ascii_lowercase
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *letters, *(f"##{letter}" for letter in letters)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>")


def tiny_model(family: str, pooling: str, prompt: str) -> SentenceTransformer:
    tokenizer = letter_tokenizer()
    config = AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=130,
        pad_token_id=1,
        **{"hidden_dim" if family == "distilbert" else "intermediate_size": 32},
    )
    torch.manual_seed(0)
    model = AutoModel.from_config(config)
    with torch.no_grad():  # Biases start at 0 and norms at 1, which would hide a mix-up.
        for values in model.parameters():
            values += 0.2 * torch.randn_like(values)
    with TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        modules = [Transformer(folder, max_seq_length=128), Pooling(16, pooling), Normalize()]
    prompts = {"prompts": {"task": prompt}, "default_prompt_name": "task"} if prompt else {}
    return SentenceTransformer(modules=modules, **prompts)


def main() -> None:
    vectors = {}
    for family, (pooling, prompt) in FAMILIES.items():
        model = tiny_model(family, pooling, prompt)
        model.save(str(folder := FIXTURES / family), create_model_card=False)
        (folder / "tokenizer_config.json").unlink()
        vectors[family] = model.encode(TEXTS)
    for name, prefix in DEFAULTS.items():
        model = SentenceTransformer(name, model_kwargs={"dtype": torch.float32})
        vectors[name] = model.encode(TEXTS, prompt=prefix)
    rounded = {name: rows.astype(float).round(4).tolist() for name, rows in vectors.items()}
    (FIXTURES / "vectors.json").write_text(json.dumps({"texts": TEXTS, "vectors": rounded}) + "\n")


if __name__ == "__main__":
    main()
