//! Pages, from their markup to their Markdown.

use super::*;
use crate::services::documents::blocks::tidy;

const SENTENCE: &str = "The tide, pulled by the moon, rises twice a day along this coast.";

fn links(count: usize) -> String {
    (0..count)
        .map(|at| format!("<li><a href='/{at}'>Another story from this week, number {at}</a></li>"))
        .collect()
}

#[test]
fn structure_is_kept() {
    for (html, markdown) in [
        (
            "<h2>Neap <a href='#n'>¶</a></h2><p>Low<br>and <b>slow</b>: <code>a  b</code>",
            "## Neap\n\nLow\nand slow: `a b`",
        ),
        (
            "<ol start=3><li>Ebb<ul><li>slack</ul><li><p>Flow</ol><ol type=a><li>Dry</ol>",
            "3. Ebb\n   - slack\n4. Flow\n\na. Dry",
        ),
        ("<pre><code class='language-py'>if a:\n    b &lt; 1</code></pre>", "```py\nif a:\n    b < 1\n```"),
        (
            "<p>2 × 10<sup>−4</sup> of 31<sup><a href='#f'>2</a></sup> or 9<a href='#g'><sup>5</sup></a> CO<sub>2</sub>",
            "2 × 10⁻⁴ of 31[^2] or 9[^5] CO2",
        ),
        ("<p>8 × 10<span style='vertical-align: super'>5</span> t", "8 × 10⁵ t"),
        (
            "<table><tr><th>Port<th>Tidal<tr><td>Elm<td><img src=t.png alt=Yes></table>",
            "| Port | Tidal |\n| --- | --- |\n| Elm | Yes |",
        ),
        ("<blockquote><p>Wait.<p>Go.</blockquote><p><del>12</del>9", "> Wait.\n>\n> Go.\n\n~~12~~9"),
        (
            "<p># not a heading<p>Area <math alttext='x^2'><mi>x</mi><mn>2</mn></math>",
            "\\# not a heading\n\nArea $x^2$",
        ),
        ("<table><tr><td><h1>Laid out</h1><td><p>by a table</table>", "# Laid out\n\nby a table"),
        (
            "<table><caption>Tides</caption><tr><th rowspan=2>Port<th colspan=2>Height<tr><th>low<th>high\
             <tr><td rowspan=2>Brest<td><td>7<tr><td>1<td></table>",
            "Tides\n\n| Port | Height low | Height high |\n| --- | --- | --- |\n| Brest |  | 7 |\n| Brest | 1 |  |",
        ),
    ] {
        assert_eq!(tidy(&read(html).text), markdown);
    }
}

#[test]
fn keeps_the_article_and_drops_what_surrounds_it() {
    for repeats in [1, 40] {
        let article = format!("<p>{SENTENCE}</p>").repeat(repeats);
        let html = format!(
            "<title>Tides &amp; more</title><nav>Menu</nav><script>track()</script><main>{article}</main><footer>Legal</footer>"
        );
        let Document { title, text, .. } = read(&html);
        assert_eq!((&*title, text), ("Tides & more", vec![SENTENCE; repeats].join("\n\n")));
    }
}

#[test]
fn a_short_article_is_found_among_links_and_teasers() {
    let article = "今天上午，港务局公布了新的潮汐表，全年最高潮位出现在九月，渔船须提前两小时回港。";
    let teaser = |at| {
        format!(
            "<li><a href='/{at}'><img src=a></a><a href='/{at}'>另一条新闻的标题</a><p>{}</p></li>",
            "这是别处一篇文章的摘要，写得很长，".repeat(6)
        )
    };
    let html = format!(
        "<div><ul>{}</ul></div><div><div><p>{article}</p><p>{article}</p><p><a href='/x'>相关阅读：去年的潮汐表</a></p>\
         <div class='shareBar'>分享到微博</div></div><ul>{}</ul></div>",
        links(40),
        (0..6).map(teaser).collect::<String>(),
    );
    assert_eq!(read(&html).text, format!("{article}\n\n{article}"));
}

#[test]
fn a_manual_keeps_its_short_sections_and_its_tables() {
    let html = format!(
        "<div><ul>{}</ul></div><div><section><h2>Tides</h2>{}</section>\
         <section id=comments><h2>Comments</h2><pre># like this</pre><table><tr><th>Key<th>Use<tr><td><a href=/k>k</a><td>1</table></section></div>",
        links(20),
        format!("<p>{SENTENCE}</p>").repeat(30),
    );
    let text = read(&html).text;
    assert!(
        text.starts_with("## Tides") && text.contains("```\n# like this\n```") && text.ends_with("| k | 1 |"),
        "{text}"
    );
}

#[test]
fn a_long_changelog_keeps_its_short_opening() {
    let (site, changes) = (links(8), format!("<li><p>{SENTENCE}</p></li>").repeat(80));
    let opening = "Before this upgrade, empty the basin and lock both gates by hand.";
    let html = format!(
        "<div><ul>{site}</ul></div><div><h2>Release 4</h2><div class=part><h3>Upgrading</h3><p>{opening}</p></div>\
         <div class=part><h3>Changes</h3><div><ul>{changes}</ul></div></div></div>"
    );
    assert!(read(&html).text.starts_with(&format!("## Release 4\n\n### Upgrading\n\n{opening}")));
}

#[test]
fn a_box_of_text_within_the_article_stays_and_one_of_links_goes() {
    let (site, text) = (links(20), format!("<p>{SENTENCE}</p>").repeat(15));
    let html = format!(
        "<div><ul>{site}</ul></div><div>{text}<div class=sidebar><p>The weir was rebuilt in stone, after the flood of that winter.</p></div>\
         <div class=sidebar><a href=/more>More on weirs</a></div>{text}</div>"
    );
    let text = read(&html).text;
    assert!(text.contains("rebuilt in stone") && !text.contains("More on weirs"), "{text}");
}

#[test]
fn a_sentence_that_lists_many_links_stays() {
    let (site, text) = (links(20), format!("<p>{SENTENCE}</p>").repeat(15));
    let gates = "<a href=/gate>the northern sluice gate</a>, ".repeat(12);
    let html = format!(
        "<div><ul>{site}</ul></div><div>{text}<p>At a spring tide, the keeper opens these in turn: {gates}and \
         together they lower the basin by a third within the hour.</p>{text}</div>"
    );
    assert!(read(&html).text.contains("lower the basin by a third"));
}

#[test]
fn hidden_text_is_left_out_unless_it_is_the_page() {
    assert_eq!(read(&format!("<p>{SENTENCE}<p style='display: none'>Sign in")).text, SENTENCE);
    assert_eq!(read(&format!("<p>Wait<div hidden><p>{SENTENCE}</div>")).text, format!("Wait\n\n{SENTENCE}"));
}

#[test]
fn endless_nesting_still_gives_its_text() {
    for depth in [390, 20_000] {
        assert_eq!(read(&format!("{}deep", "<div>".repeat(depth))).text, "deep");
    }
}

#[test]
fn a_snippet_loses_only_its_markup() {
    assert_eq!(plain("<span class=\"x\">R&amp;D</span> on Vec<T>\n&quot;a&quot;"), "R&D on Vec<T> \"a\"");
}
