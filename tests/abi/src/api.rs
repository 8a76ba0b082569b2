//! The C interface, as the Rust sources define it.

use crate::predefined::Table;
use crate::{Result, sources};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use syn::{Attribute, FnArg, Item, Signature, Type};

pub struct Api {
    /// Aliases, constants and structs.
    plain: Vec<Item>,
    calls: Vec<Signature>,
    statics: Vec<(String, String)>,
    /// The macros that stand for predefined datatypes.
    pub datatypes: Vec<String>,
    /// Those that stand for error codes.
    pub codes: Vec<String>,
}

impl Api {
    pub fn read() -> Result<Api> {
        let mut plain = sources::items(Path::new("src/abi"))?;
        plain.extend(sources::items(Path::new("src/extension/abi.rs"))?);
        plain.retain(|item| matches!(item, Item::Type(_) | Item::Const(_) | Item::Struct(_)));
        let mut api = Api {
            plain,
            calls: Vec::new(),
            statics: Vec::new(),
            datatypes: Vec::new(),
            codes: Vec::new(),
        };

        let mut items = sources::items(Path::new("src/extension"))?;
        items.extend(sources::items(Path::new("src/standalone"))?);
        for item in items {
            match item {
                Item::Fn(call) if is_exported(&call.attrs) => api.calls.push(call.sig),
                Item::Static(data) if is_exported(&data.attrs) => {
                    api.statics.push((data.ident.to_string(), text(&data.ty)));
                }
                _ => {}
            }
        }
        let table = fs::read_to_string("src/standalone/predefined.txt")?;
        for section in Table::parse(&table)?.sections {
            let ids = section.ids.iter();
            api.statics.extend(ids.clone().map(|(name, _)| (format!("{name}_g"), "hid_t".into())));
            let macros = ids.chain(&section.aliases).map(|(name, _)| name.to_string());
            match section.kind {
                "Datatype" => api.datatypes.extend(macros),
                "ErrorMessage" => api.codes.extend(macros),
                _ => {}
            }
        }
        Ok(api)
    }

    pub fn symbols(&self) -> BTreeSet<String> {
        let calls = self.calls.iter().map(|call| call.ident.to_string());
        calls.chain(self.statics.iter().map(|(name, _)| name.clone())).collect()
    }

    pub fn constants(&self) -> impl Iterator<Item = String> {
        self.plain.iter().filter_map(|item| match item {
            Item::Const(constant) => Some(constant.ident.to_string()),
            _ => None,
        })
    }

    /// What ctest2 reads. It ignores definitions, so each becomes a declaration.
    pub fn declarations(&self) -> Result<String> {
        let mut rust = String::new();
        for item in &self.plain {
            writeln!(rust, "{}", text(item))?;
        }
        writeln!(rust, "extern \"C\" {{")?;
        for Signature { ident, inputs, output, .. } in &self.calls {
            let parameters = inputs.iter().filter_map(|input| match input {
                FnArg::Typed(parameter) => Some(self.with_callback_spelt_out(&parameter.ty)),
                FnArg::Receiver(_) => None,
            });
            writeln!(rust, "{}", quote!(pub fn #ident(#(_: #parameters),*) #output;))?;
        }
        for (name, data_type) in &self.statics {
            writeln!(rust, "pub static mut {name}: {data_type};")?;
        }
        Ok(rust + "}\n")
    }

    /// ctest2 does not look at the parameters behind an alias.
    fn with_callback_spelt_out<'a>(&'a self, parameter: &'a Type) -> &'a Type {
        let callback = self.plain.iter().find_map(|item| match item {
            Item::Type(alias) if alias.ident == text(parameter) => {
                text(&alias.ty).starts_with("Option").then_some(&*alias.ty)
            }
            _ => None,
        });
        callback.unwrap_or(parameter)
    }
}

fn is_exported(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| text(&attribute.meta) == "unsafe (no_mangle)")
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
}
