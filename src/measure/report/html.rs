//! Pieces of HTML made from text. Everything that is passed in stays text.

/// An element that holds text.
pub fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", html_escape::encode_text(text))
}

/// A table of a class that the style sheet knows. An empty header is left out.
pub fn table(class: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header: String = header.iter().map(|name| element("th", name)).collect();
    let rows = rows.into_iter().map(|row| row.iter().map(|cell| element("td", cell)).collect());
    let rows = [header].into_iter().chain(rows).filter(|cells| !cells.is_empty());
    format!(
        "<table class=\"{class}\">{}</table>\n",
        rows.map(|cells| format!("<tr>{cells}</tr>")).collect::<String>()
    )
}

/// A part that opens on a click. `content` is HTML.
pub fn details(title: &str, content: &str) -> String {
    format!("<details>{}{content}</details>\n", element("summary", title))
}
