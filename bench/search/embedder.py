#!/usr/bin/env python3
"""Downloads paraphrase-multilingual-MiniLM-L12-v2 and writes it as GGUF for llama-server: embedder.py OUT"""

import base64
import json
import sys
from pathlib import Path
from typing import Any

import gguf
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])


def add_tokenizer(writer: Any, tokenizer: dict[str, Any]) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    special = [gguf.TokenType.CONTROL] * 3 + [gguf.TokenType.UNKNOWN]
    writer.add_tokenizer_model("t5")  # llama.cpp's name for any unigram model
    writer.add_token_list([piece for piece, _ in vocabulary])
    writer.add_token_scores([score for _, score in vocabulary])
    writer.add_token_types(special + [gguf.TokenType.NORMAL] * (len(vocabulary) - len(special)))
    writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(0)
    writer.add_pad_token_id(1)
    writer.add_eos_token_id(2)
    writer.add_unk_token_id(3)
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def add_tensors(writer: Any, folder: Path, layers: int, tokens: int) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, layers)
    for name, values in load_file(folder / "model.safetensors").items():
        if name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        if "word_embeddings" in name:
            values = values[:tokens].astype("float16")
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), values)


def main() -> None:
    settings = ["config.json", "tokenizer.json"]
    folder = Path(snapshot_download(MODEL, allow_patterns=[*settings, "model.safetensors"]))
    config, tokenizer = (json.loads((folder / name).read_text()) for name in settings)
    writer = gguf.GGUFWriter(sys.argv[1], "bert")
    add_shape(writer, config)
    add_tokenizer(writer, tokenizer)
    add_tensors(writer, folder, config["num_hidden_layers"], len(tokenizer["model"]["vocab"]))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
