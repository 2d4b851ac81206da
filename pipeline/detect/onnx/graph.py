"""Reads an ONNX file that anyone may have made, and refuses what no detector needs."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from pipeline.errors import InputError

MAX_FILE_BYTES = 2**29
MAX_NODES = 50_000
STANDARD_DOMAINS = ("", "ai.onnx")
LOOPS = ("Loop", "Scan", "SequenceMap")

Graph = Any
"""An `onnx.ModelProto`."""


def read_graph(contents: bytes) -> Graph:
    """The file, if it names no other file and has a fixed, modest number of steps."""
    if len(contents) > MAX_FILE_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    # Late, as it would add half a second to the start of every command.
    onnx = import_module("onnx")
    try:
        graph = onnx.load_from_string(contents)
    except Exception as error:
        raise InputError("It is not an ONNX file, or it is damaged.") from error
    if not graph.graph.node:
        raise InputError("It is not an ONNX file, or it holds no network.")
    nodes = 0
    for part in _parts(graph):
        match part.DESCRIPTOR.name:
            case "TensorProto" if part.data_location or part.external_data:
                raise InputError(
                    "It keeps weights in other files (ONNX external data). Export it as one file."
                )
            case "SparseTensorProto":
                raise InputError("It has sparse tensors. Export it with ordinary ones.")
            case "NodeProto":
                _check_node(part)
                if (nodes := nodes + 1) > MAX_NODES:
                    raise InputError(f"Its graph has more than the limit of {MAX_NODES:,} nodes.")
    if graph.functions:
        raise InputError("It defines functions of its own. Inline them with onnx.inliner.")
    return graph


def _parts(message: Any) -> Iterator[Any]:
    """Every message inside this one, so that no place where a tensor may stand is forgotten."""
    yield message
    if message.DESCRIPTOR.name == "TensorProto":
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "DESCRIPTOR") else value:
                yield from _parts(part)


def _check_node(node: Any) -> None:
    if node.domain not in STANDARD_DOMAINS:
        raise InputError(
            f"It uses {node.op_type[:60]!r} from {node.domain[:60]!r}, which is not standard ONNX."
        )
    if node.op_type in LOOPS:
        raise InputError(f"Its graph has a loop ({node.op_type}), which might never end.")


def metadata_of(graph: Graph) -> dict[str, str]:
    # Protobuf gives bytes for text that is not UTF-8.
    return {each.key: each.value for each in graph.metadata_props if isinstance(each.value, str)}


def with_metadata(graph: Graph, key: str, value: str) -> bytes:
    import_module("onnx").helper.set_model_props(graph, metadata_of(graph) | {key: value})
    return bytes(graph.SerializeToString())
