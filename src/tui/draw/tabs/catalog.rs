//! The list of the Catalog tab.

use crate::features::sources::Catalog;
use crate::shelf::Shelf;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{DIM, GOOD, KEY, Lines, PLAIN, Spans, prose, span};
use crate::tui::tabs::catalog::CatalogTab;
use crate::words::{count, some_of, tokens};

const COLUMNS: &[Column] = &[
    Column::new("Name", 20).priority(9).up_to(32),
    Column::new("Tokens", 7).priority(7).right(),
    Column::new("", 9).priority(6).apart(),
    Column::new("Source", 16).priority(5).apart().up_to(60),
];

pub struct CatalogView<'a> {
    pub tab: &'a CatalogTab,
    pub shelf: &'a Shelf,
}

impl ListView for CatalogView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        let package = &self.tab.packages()[index];
        let source = match &package.candidate.plugin {
            Some(plugin) => plugin.clone(),
            None => self
                .shelf
                .env()
                .show(package.checkout.source.label().as_ref()),
        };
        let remark = if package.is_installed(self.shelf) {
            "installed"
        } else {
            ""
        };
        vec![
            Cell::plain(package.candidate.name.to_string()),
            Cell::plain(tokens(package.cost(self.shelf).tokens)),
            Cell::new(remark, GOOD),
            Cell::dim(source),
        ]
    }

    fn heading(&self) -> String {
        match self.tab.catalog() {
            Some(_) => count(self.tab.list.total(), "installable skill"),
            None => "… installable skills".to_owned(),
        }
    }

    fn remarks(&self) -> Spans {
        let Some(source) = self.tab.source() else {
            return Spans::new();
        };
        let source = self.shelf.env().show(source.as_ref());
        vec![span(format!("from {source}"), KEY)]
    }

    fn caption(&self, _width: usize) -> Spans {
        let hint = match self.tab.source() {
            Some(_) => "esc shows every source",
            None => "O opens any source",
        };
        vec![span(hint, DIM)]
    }

    fn advice(&self, width: usize) -> Lines {
        let Some(catalog) = self.tab.catalog() else {
            return prose("Reading the marketplaces…", PLAIN, width);
        };
        if self.tab.source().is_some() {
            return Lines::new();
        }
        let fetch_hint = fetch_hint(catalog);
        if !catalog.packages.is_empty() {
            return prose(&fetch_hint.unwrap_or_default(), PLAIN, width);
        }
        let env = self.shelf.env();
        let next = fetch_hint
            .unwrap_or_else(|| format!("{} can name sources.", env.show(&env.config_file)));
        prose(
            &format!("No marketplace is on this machine. {next}"),
            PLAIN,
            width,
        )
    }
}

fn fetch_hint(catalog: &Catalog) -> Option<String> {
    if catalog.unfetched.is_empty() {
        return None;
    }
    Some(format!(
        "F fetches {} with git.",
        some_of(&catalog.unfetched)
    ))
}
