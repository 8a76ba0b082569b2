//! A macro that gives the defaults of each struct that starts with its own size. It spells out every
//! member, as C++ warns of any that is left out.

use syn::{Item, ItemStruct, Type};

pub fn c(items: &[Item]) -> String {
    let structs: Vec<_> = items
        .iter()
        .filter_map(|item| if let Item::Struct(record) = item { Some(record) } else { None })
        .collect();
    let macros = structs.iter().filter_map(|record| {
        record.fields.iter().next()?.ident.as_ref().filter(|&first| first == "size")?;
        let name = record.ident.to_string();
        let (stem, rest) = (name.strip_suffix("_t")?.to_uppercase(), &zeros(record, &structs)[1..]);
        Some(format!(
            "/**\n * Initialises an `{name}` with its size and zeros, in C or C++.\n */\n\
             #define {stem}_INIT \\\n    {{sizeof({name}), {}}}",
            rest.join(", ")
        ))
    });
    macros.collect::<Vec<_>>().join("\n\n")
}

fn zeros(record: &ItemStruct, structs: &[&ItemStruct]) -> Vec<String> {
    let zero = |member: &Type| match member {
        Type::Path(named) if named.path.segments[0].ident != "Option" => {
            match structs.iter().find(|inner| named.path.is_ident(&inner.ident)) {
                Some(inner) => format!("{{{}}}", zeros(inner, structs).join(", ")),
                None => "0".to_owned(),
            }
        }
        _ => "NULL".to_owned(),
    };
    record.fields.iter().map(|member| zero(&member.ty)).collect()
}
