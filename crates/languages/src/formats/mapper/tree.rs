//! XML as a tree that knows where each of its parts stands. What follows a fault is left out.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use crate::sql::Text;

/// No mapper nests deeper, and walks over the tree recurse.
const MAX_DEPTH: usize = 64;

pub(super) struct Document<'t> {
    /// An element without a tag, which holds the top level.
    pub(super) root: Element<'t>,
    pub(super) comments: Vec<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Element<'t> {
    pub(super) tag: &'t str,
    pub(super) range: Range<usize>,
    pub(super) children: Vec<Node<'t>>,
    attributes: Vec<(&'t str, Value<'t>)>,
}

pub(super) enum Node<'t> {
    Element(Element<'t>),
    Text(Value<'t>),
    /// What `&lt;` or the like stands for.
    Entity(&'static str),
}

/// A part of the text as it is written.
#[derive(Clone, Copy)]
pub(super) struct Value<'t> {
    pub(super) text: &'t str,
    pub(super) start: usize,
}

impl<'t> Value<'t> {
    pub(super) fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: self.text.get(range).unwrap_or_default() }
    }

    /// What some ASCII signs separate, without the space around it.
    pub(super) fn split(self, separators: &[char]) -> Vec<Self> {
        self.text.split(separators).filter_map(|it| self.find(it.trim())).collect()
    }

    /// The part that is this very slice.
    fn find(self, slice: &str) -> Option<Self> {
        let start = slice.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        Some(self.part(start..start + slice.len())).filter(|it| !it.text.is_empty())
    }
}

impl<'t> Element<'t> {
    pub(super) fn of_text(text: &'t Text) -> Self {
        Self { children: vec![Node::Text(Value { text: text.as_str(), start: 0 })], ..Self::default() }
    }

    /// None also if it is empty.
    pub(super) fn attribute(&self, name: &str) -> Option<Value<'t>> {
        self.attributes.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children
            .iter()
            .filter_map(|it| if let Node::Element(element) = it { Some(element) } else { None })
    }

    fn open(whole: Value<'t>, tag: &BytesStart<'_>, start: usize) -> Self {
        let mut attributes = tag.attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok);
        let attributes = attributes
            .filter_map(|it| Some((whole.find(it.key.into_inner())?.text, whole.find(it.value.trim())?)));
        let tag = whole.find(tag.name().into_inner()).map_or("", |it| it.text);
        Self { tag, range: start..start, children: Vec::new(), attributes: attributes.collect() }
    }
}

pub(super) fn parse(text: &Text) -> Document<'_> {
    let whole = Value { text: text.as_str(), start: 0 };
    let (mut reader, mut open, mut comments) =
        (Reader::from_str(whole.text), vec![Element::default()], Vec::new());
    let config = reader.config_mut();
    (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
    loop {
        let start = reader.buffer_position() as usize;
        let node = match reader.read_event() {
            Ok(Event::Start(tag)) if open.len() <= MAX_DEPTH => {
                open.push(Element::open(whole, &tag, start));
                None
            }
            Ok(Event::End(_)) => close(&mut open, reader.buffer_position() as usize),
            Ok(Event::Text(text)) => whole.find(&text).map(Node::Text),
            Ok(Event::CData(text)) => whole.find(&text).map(Node::Text),
            Ok(Event::GeneralRef(entity)) => Some(Node::Entity(resolve_xml_entity(&entity).unwrap_or(" "))),
            Ok(Event::Comment(_)) => {
                comments.push(start..reader.buffer_position() as usize);
                None
            }
            Ok(Event::Eof | Event::Start(_)) | Err(_) => break,
            Ok(_) => None,
        };
        open.last_mut().into_iter().zip(node).for_each(|(parent, node)| parent.children.push(node));
    }
    while let Some(node) = close(&mut open, whole.text.len()) {
        open.last_mut().into_iter().zip([node]).for_each(|(parent, node)| parent.children.push(node));
    }
    Document { root: open.pop().unwrap_or_default(), comments }
}

fn close<'t>(open: &mut Vec<Element<'t>>, end: usize) -> Option<Node<'t>> {
    let element = open.pop_if(|it| !it.tag.is_empty())?;
    Some(Node::Element(Element { range: element.range.start..end, ..element }))
}
