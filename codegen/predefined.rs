//! Turns src/standalone/predefined.txt, which explains its own format, into Rust and C.

pub struct Table<'a> {
    pub sections: Vec<Section<'a>>,
}

/// The predefined ids of one kind.
pub struct Section<'a> {
    pub kind: &'a str,
    /// Each id's name, and the Rust expression of its object.
    pub ids: Vec<(&'a str, &'a str)>,
    /// Each macro's name, and its C text.
    pub aliases: Vec<(&'a str, &'a str)>,
}

impl<'a> Table<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut sections = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(kind) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                sections.push(Section { kind, ids: Vec::new(), aliases: Vec::new() });
                continue;
            }
            let (Some(section), Some((name, value))) = (sections.last_mut(), line.split_once(' '))
            else {
                return Err(format!("predefined.txt: `{line}` has no value or is in no section"));
            };
            match value.trim().strip_prefix("= ") {
                Some(text) => section.aliases.push((name, text)),
                None => section.ids.push((name, value.trim())),
            }
        }
        Ok(Self { sections })
    }

    /// An expression for the number of ids of the kind `self`.
    pub fn rust_count(&self) -> String {
        let arm = |Section { kind, ids, .. }: &Section| format!("Kind::{kind} => {}, ", ids.len());
        format!("match self {{ {}_ => 0 }}", self.sections.iter().map(arm).collect::<String>())
    }

    /// The statics are declared without `const`, as in HDF5, so that `&NAME_g` has the same type.
    pub fn c(&self) -> String {
        let mut lines = Vec::new();
        for Section { ids, aliases, .. } in &self.sections {
            lines.extend(ids.iter().map(|(name, _)| format!("extern hid_t {name}_g;")));
            lines.push(String::new());
            lines.extend(ids.iter().map(|(name, _)| format!("#define {name} (H5OPEN {name}_g)")));
            lines.extend(aliases.iter().map(|(name, text)| format!("#define {name} {text}")));
            lines.push(String::new());
        }
        lines.join("\n").trim().to_owned()
    }
}

impl Section<'_> {
    pub fn rust(&self) -> String {
        let Self { kind, ids, .. } = self;
        let mut statics = String::new();
        let mut objects = String::new();
        for (number, (name, object)) in ids.iter().enumerate() {
            statics += &format!(
                "#[unsafe(no_mangle)]\npub static {name}_g: crate::abi::hid_t = \
                 crate::registry::Kind::{kind}.predefined({number});\n"
            );
            objects += &format!("    {object},\n");
        }
        let count = ids.len();
        format!("{statics}pub(super) static PREDEFINED: [{kind}; {count}] = [\n{objects}];\n")
    }
}
