//! Describes a type to a model as a strict JSON schema, and reads the answer leniently.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const SHAPE: &str = include_str!("../../../prompts/json_shape.md");
const REPAIR: &str = include_str!("../../../prompts/json_repair.md");
/// Bounds the search through an answer that is full of brackets.
const MOST_CANDIDATES: usize = 50;

/// The schema of `T` in the subset that every server takes: no references, every field required, no extras.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    tighten(&mut schema);
    schema
}

/// The instruction to answer in the shape of `schema`.
pub(crate) fn describe(schema: &Value) -> String {
    super::fill(SHAPE, &[("schema", &schema.to_string().replace(",\"additionalProperties\":false", ""))])
}

/// The request to answer again, for the `problem` that [`read`] or a validation found.
pub(crate) fn correction(problem: &str) -> String {
    super::fill(REPAIR, &[("problem", super::clip_to_tokens(problem, 200))])
}

fn tighten(schema: &mut Value) {
    let Some(node) = schema.as_object_mut() else { return };
    node.retain(|key, _| !["$schema", "title", "format", "default"].contains(&key.as_str()));
    if let Some(Value::Array(choices)) = node.remove("oneOf") {
        // An enum with documented variants comes as one constant for each.
        let values = |choice: &Value| {
            choice["enum"].as_array().cloned().or_else(|| Some(vec![choice.get("const")?.clone()]))
        };
        match choices.iter().map(values).collect::<Option<Vec<_>>>() {
            Some(values) => {
                node.extend([("type".into(), "string".into()), ("enum".into(), values.concat().into())])
            }
            None => node.extend([("anyOf".into(), choices.into())]),
        }
    }
    if let Some(Value::Object(properties)) = node.get_mut("properties") {
        properties.values_mut().for_each(tighten);
        let names: Vec<String> = properties.keys().cloned().collect();
        node.extend([("required".into(), names.into()), ("additionalProperties".into(), false.into())]);
    }
    node.get_mut("items").into_iter().for_each(tighten);
    node.get_mut("anyOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(tighten);
}

/// The first JSON value in `text` that is a `T`, whatever prose or fence surrounds it; or what is wrong.
pub(crate) fn read<T: DeserializeOwned>(text: &str, schema: &Value) -> Result<T, String> {
    let (mut rest, mut problem) = (text, None);
    for _ in 0..MOST_CANDIDATES {
        let Some(start) = rest.find(['{', '[']) else { break };
        let Some((candidate, length)) = balanced(&rest[start..]) else {
            // What lies inside an unfinished object is only a part of the answer.
            if rest[start + 1..].trim_start().starts_with(['"', '{']) {
                return Err("the JSON is not closed".into());
            }
            rest = &rest[start + 1..];
            continue;
        };
        let is_whole_answer =
            text.trim().trim_start_matches("```json").trim_matches('`').trim().len() == length;
        rest = &rest[start + length..];
        // Brackets in prose, such as a citation or an empty checkbox, are not an answer.
        if candidate.starts_with('[') && !candidate.contains('"') && !is_whole_answer {
            continue;
        }
        match serde_json::from_str(&candidate)
            .and_then(|value| serde_json::from_value(conform(value, schema)))
        {
            Ok(value) => return Ok(value),
            Err(cause) => problem = problem.or(Some(cause.to_string())),
        }
    }
    Err(problem.unwrap_or_else(|| "it holds no JSON object".into()))
}

/// The bracketed value that `text` starts with, without trailing commas or raw line breaks, and its length.
fn balanced(text: &str) -> Option<(String, usize)> {
    let (mut json, mut depth, mut in_string, mut escaped) = (String::new(), 0, false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' if in_string => escaped = true,
            '"' => in_string = !in_string,
            '\0'..' ' if in_string => {
                json.push_str(&format!("\\u{:04x}", c as u32));
                continue;
            }
            '{' | '[' if !in_string => depth += 1,
            '}' | ']' if !in_string => {
                json.truncate(json.trim_end().trim_end_matches(',').len());
                depth -= 1;
            }
            _ => {}
        }
        json.push(c);
        if depth == 0 {
            return Some((json, at + 1));
        }
    }
    None
}

/// Mends slips whose meaning is plain: a quoted number, a capitalised choice, a list without its wrapper.
fn conform(value: Value, schema: &Value) -> Value {
    let allows = |kind: &str| {
        schema["type"] == kind || schema["type"].as_array().is_some_and(|kinds| kinds.contains(&kind.into()))
    };
    match (value, schema["properties"].as_object()) {
        (Value::Object(fields), Some(properties)) => {
            let field = |(name, value): (String, Value)| {
                let value = conform(value, properties.get(&name).unwrap_or(&Value::Null));
                (name, value)
            };
            // With every field optional, any object at all would otherwise pass for an empty answer.
            let is_related = fields.is_empty() || fields.keys().any(|name| properties.contains_key(name));
            if is_related {
                Value::Object(fields.into_iter().map(field).collect())
            } else {
                "an object with other fields".into()
            }
        }
        (Value::Array(items), Some(properties)) => {
            match properties.keys().next().filter(|_| properties.len() == 1) {
                Some(name) => conform(json!({ name: items }), schema),
                None => "a list".into(),
            }
        }
        (Value::Array(items), None) => {
            items.into_iter().map(|item| conform(item, &schema["items"])).collect()
        }
        (Value::Null, _) if allows("array") && !allows("null") => json!([]),
        (Value::Number(number), _) if allows("string") => number.to_string().into(),
        (Value::String(text), _) if ["integer", "number", "boolean"].into_iter().any(allows) => {
            serde_json::from_str(&text).unwrap_or(Value::String(text))
        }
        (Value::String(text), _) => {
            let mut choices = schema["enum"].as_array().into_iter().flatten();
            let same = |choice: &&Value| {
                choice.as_str().is_some_and(|choice| choice.eq_ignore_ascii_case(text.trim()))
            };
            choices.find(same).cloned().unwrap_or(Value::String(text))
        }
        (other, _) => other,
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Findings {
        #[serde(default)]
        findings: Vec<Finding>,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Finding {
        line: u32,
        level: Level,
        title: Option<String>,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(rename_all = "snake_case")]
    enum Level {
        /// Must be fixed.
        Error,
        Info,
    }

    #[test]
    fn the_schema_is_strict_and_flat() {
        let finding = &schema_of::<Findings>()["properties"]["findings"]["items"];
        assert_eq!(finding["required"], json!(["line", "level", "title"]));
        assert_eq!(finding["additionalProperties"], false);
        assert_eq!(finding["properties"]["level"], json!({ "type": "string", "enum": ["info", "error"] }));
    }

    #[test]
    fn sloppy_answers_are_read_and_broken_ones_are_not() {
        let schema = schema_of::<Findings>();
        let expected =
            Findings { findings: vec![Finding { line: 3, level: Level::Error, title: Some("a\n}".into()) }] };
        for text in [
            "See [1] and {this}:\n```json\n{\"findings\": [{\"line\": 3, \"level\": \"error\", \"title\": \"a\\n}\"},],}\n```",
            "[{\"line\": \"3\", \"level\": \"Error\", \"title\": \"a\n}\"}]",
        ] {
            assert_eq!(read::<Findings>(text, &schema).as_ref(), Ok(&expected), "{text}");
        }
        for text in
            ["Looks fine [ ]", "{\"findings\": [], \"more\": [{\"line\": 3", "{\"verdict\": \"ok\"}", ""]
        {
            assert!(read::<Findings>(text, &schema).is_err(), "{text}");
        }
    }
}
