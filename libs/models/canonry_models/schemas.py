"""JSON schemas in the subset that OpenAI's strict mode and llama.cpp's grammars both take."""

from typing import Any

KEPT = ("type", "description", "enum", "minimum", "maximum")
REPEAT_BOUNDS = ("minItems", "maxItems", "minLength", "maxLength")
# A grammar spells out every repetition, and llama.cpp refuses one with thousands.
MAX_REPEATS = 1000
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def portable(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with references inlined, objects closed and every property required.

    Properties keep their order, which is the order in which the model writes them. Constraints
    outside the subset are left out, so the answer still has to be validated.
    """

    def rewrite(node: dict[str, Any], within: tuple[str, ...]) -> dict[str, Any]:
        if reference := node.get("$ref"):
            if reference in within:
                raise ValueError(f"An answer's schema cannot be recursive, as {reference} is.")
            target = schema["$defs"][reference.removeprefix("#/$defs/")]
            siblings = {key: value for key, value in node.items() if key != "$ref"}
            return rewrite(target | siblings, (*within, reference))
        if "prefixItems" in node or (node.get("type") == "object" and "properties" not in node):
            raise ValueError("An answer's schema cannot hold a mapping or a fixed tuple.")

        result = {key: node[key] for key in KEPT if key in node}
        result |= {key: node[key] for key in REPEAT_BOUNDS if 0 <= node.get(key, -1) <= MAX_REPEATS}
        if "const" in node:
            result["enum"] = [node["const"]]
        if "enum" in result and "type" not in result:
            types = sorted({JSON_TYPES[type(value)] for value in result["enum"]})
            result["type"] = types[0] if len(types) == 1 else types
        if options := node.get("anyOf") or node.get("oneOf"):
            result["anyOf"] = [rewrite(option, within) for option in options]
        if "items" in node:
            result["items"] = rewrite(node["items"], within)
        if "properties" in node:
            properties = {name: rewrite(part, within) for name, part in node["properties"].items()}
            result |= {
                "properties": properties,
                "required": list(properties),
                "additionalProperties": False,
            }
        return result

    return rewrite(schema, ())


def without_bounds(node: dict[str, Any]) -> dict[str, Any]:
    """A portable schema for Claude, which refuses bounds. It reads them in the descriptions."""
    bounds = {key: node[key] for key in ("minimum", "maximum", *REPEAT_BOUNDS) if key in node}
    result = {key: value for key, value in node.items() if key not in bounds}
    if bounds:
        told = ", ".join(f"{key}: {value}" for key, value in bounds.items())
        result["description"] = f"{node.get('description', '')} ({told})".lstrip()
    if "anyOf" in node:
        result["anyOf"] = [without_bounds(option) for option in node["anyOf"]]
    if "items" in node:
        result["items"] = without_bounds(node["items"])
    if parts := node.get("properties"):
        result["properties"] = {name: without_bounds(part) for name, part in parts.items()}
    return result
