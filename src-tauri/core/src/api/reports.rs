//! Commands for reading, questioning and sending a finished report.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Access::{Local, Read, Write},
    FileBytes, Nothing, Table,
    devices::may_steer,
};
use crate::{
    Desk, Error, Result,
    research::{
        ExportFormat, TaskId,
        export::{Marks, Picture},
    },
};

#[derive(Deserialize, TS, JsonSchema)]
struct Rename {
    id: TaskId,
    /// Empty takes the name away.
    title: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneReport {
    id: TaskId,
    version: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Ask {
    id: TaskId,
    version: u32,
    question: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneAnswer {
    id: TaskId,
    version: u32,
    /// From 1.
    answer: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AsMarkdown {
    id: TaskId,
    version: u32,
    #[ts(optional)]
    marks: Option<Marks>,
}

#[derive(Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/")]
struct DrawnDiagram {
    /// Its Mermaid text.
    source: String,
    png: FileBytes,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AsFile {
    id: TaskId,
    version: u32,
    format: ExportFormat,
    #[ts(optional)]
    marks: Option<Marks>,
    #[ts(optional)]
    diagrams: Option<Vec<DrawnDiagram>>,
}

#[derive(Serialize, TS)]
#[ts(export, export_to = "research/")]
struct ReportFile {
    file: FileBytes,
    warnings: Vec<Error>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Export {
    id: TaskId,
    version: u32,
    format: ExportFormat,
    file: PathBuf,
    #[ts(optional)]
    marks: Option<Marks>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("research_rename", Write, "Gives a task a title of your own", async |desk, it: Rename| {
        desk.research().rename(it.id, &it.title).await
    });
    table.add("research_titles", Read, "The title of each renamed task", async |desk, _: Nothing| {
        desk.research().titles().await
    });
    table.add("research_ask", Write, "Answers a question about a version", async |desk, it: Ask| {
        desk.research().ask(it.id, it.version, &it.question).await
    });
    table.add(
        "research_conversation",
        Read,
        "The questions asked of a version, with their answers",
        async |desk, it: OneReport| desk.research().conversation(it.id, it.version).await,
    );
    table.add_with_grant(
        "research_follow_up_on_answer",
        Write,
        "Starts a version that takes in an answer, and gives its number",
        async |desk, it: OneAnswer, grant| {
            may_steer(&desk, grant, it.id).await?;
            Ok(desk.research().follow_up_on_answer(it.id, it.version, it.answer).await?.version)
        },
    );
    table.add("research_markdown", Read, "A version as Markdown", async |desk, it: AsMarkdown| {
        let marks = it.marks.unwrap_or_default();
        let file = desk.research().export_with(it.id, it.version, ExportFormat::Markdown, marks).await?;
        String::from_utf8(file.bytes).map_err(Error::internal)
    });
    table.add("research_file", Read, "A version as the bytes of a Markdown, HTML or Word file", as_file);
    table.add("research_export", Local, "Writes a version to a file", async |desk, it: Export| {
        let file =
            desk.research().export_with(it.id, it.version, it.format, it.marks.unwrap_or_default()).await?;
        desk.write_file(it.file, file.bytes).await
    });
}

async fn as_file(desk: Desk, it: AsFile) -> Result<ReportFile> {
    let picture = |diagram: DrawnDiagram| Picture::new(diagram.source, diagram.png.decode()?);
    let pictures = it.diagrams.into_iter().flatten().map(picture).collect::<Result<Vec<_>>>()?;
    let marks = it.marks.unwrap_or_default();
    let file = desk.research().export_with_pictures(it.id, it.version, it.format, marks, pictures).await?;
    Ok(ReportFile { file: FileBytes::new(file.name, &file.bytes), warnings: file.warnings })
}
