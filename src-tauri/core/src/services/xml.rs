//! Walks an XML document as openings, text and closings, with entities resolved and prefixes dropped.

use quick_xml::{Reader, escape::resolve_predefined_entity, events::Event};

pub(super) enum Node<'a> {
    Open(&'a str),
    Text(&'a str),
    Close(&'a str),
}

pub(super) fn walk(xml: &str, mut visit: impl FnMut(Node)) -> Result<(), quick_xml::Error> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event()? {
            Event::Start(tag) => visit(Node::Open(tag.local_name().as_ref())),
            Event::End(tag) => visit(Node::Close(tag.local_name().as_ref())),
            Event::Text(text) => visit(Node::Text(&text)),
            Event::CData(text) => visit(Node::Text(&text)),
            Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                Some(c) => visit(Node::Text(c.encode_utf8(&mut [0; 4]))),
                None => visit(Node::Text(resolve_predefined_entity(&entity).unwrap_or_default())),
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
