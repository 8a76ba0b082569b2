//! Puts the extensions' declarations under the headings of contents.txt.

use super::Result;

/// The declarations that no header has taken yet, each with its comment.
pub struct Unplaced<'a>(Vec<&'a str>);

impl<'a> Unplaced<'a> {
    /// An empty line ends each declaration.
    pub fn new(declarations: &'a str) -> Self {
        Self(declarations.split("\n\n").collect())
    }

    /// The body of `header`.
    pub fn take(&mut self, header: &str) -> Result<String> {
        let title = format!("[{header}]");
        let lines = include_str!("contents.txt").lines().skip_while(|&line| line != title).skip(1);
        let mut parts = Vec::new();
        for line in lines.take_while(|line| !line.is_empty()) {
            if let Some(heading) = line.strip_suffix(':') {
                parts.push(format!("/* ---- {heading} ---- */"));
                continue;
            }
            for pattern in line.split_whitespace() {
                let matches = |item: &mut &str| match pattern.strip_suffix('*') {
                    Some(start) => name_of(item).starts_with(start),
                    None => name_of(item) == pattern,
                };
                let before = parts.len();
                parts.extend(self.0.extract_if(.., matches).map(str::to_owned));
                if parts.len() == before {
                    return Err(
                        format!("codegen/contents.txt: nothing is left for {pattern}").into()
                    );
                }
            }
        }
        Ok(parts.join("\n\n"))
    }

    pub fn check_none_left(&self) -> Result<()> {
        match self.0.first() {
            Some(item) => {
                Err(format!("give {} a place in codegen/contents.txt", name_of(item)).into())
            }
            None => Ok(()),
        }
    }
}

fn name_of(declaration: &str) -> &str {
    let code = declaration.split_once("*/\n").map_or(declaration, |(_comment, code)| code);
    let words = |text| str::split(text, [' ', '*', '(', ')']).filter(|word| !word.is_empty());
    let name = match words(code).collect::<Vec<_>>()[..] {
        ["#define", name, ..] | ["typedef", "struct", name, ..] => Some(name),
        ["typedef", ..] => code.split_once("(*").and_then(|(_, pointer)| words(pointer).next()),
        _ => code.split_once('(').and_then(|(call, _)| words(call).next_back()),
    };
    name.unwrap_or(code)
}
