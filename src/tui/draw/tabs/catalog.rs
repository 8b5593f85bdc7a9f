//! The list of the Catalog tab.

use super::ListView;
use crate::env::Env;
use crate::features::sources::Catalog;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{DIM, GOOD, KEY, PLAIN, prose, span};
use crate::tui::screen::Screen;
use crate::words::{count, some_of, tokens};

const COLUMNS: &[Column] = &[
    Column::new("Name", 20).priority(9).up_to(32),
    Column::new("Tokens", 7).priority(7).right(),
    Column::new("", 9).priority(6).apart(),
    Column::new("Source", 16).priority(5).apart().up_to(60),
];

pub(super) fn view(screen: &Screen, width: usize) -> ListView {
    let tab = &screen.tabs.catalog;
    let env = screen.loaded.shelf.env();
    let mut view = ListView::new(COLUMNS, cells);
    view.caption = vec![span("O opens any source", DIM)];
    if let Some(source) = &tab.source {
        view.remarks = vec![span(format!("from {}", env.show(source.as_ref())), KEY)];
        view.caption = vec![span("esc shows every source", DIM)];
    }
    let Some(catalog) = &tab.catalog else {
        view.heading = "… installable skills".to_owned();
        view.advice = prose("Reading the marketplaces…", PLAIN, width);
        return view;
    };
    view.heading = count(tab.list.total(), "installable skill");
    if tab.source.is_none() {
        view.advice = prose(&advice(catalog, env), PLAIN, width);
    }
    view
}

fn advice(catalog: &Catalog, env: &Env) -> String {
    let next = if !catalog.unfetched.is_empty() {
        format!("F fetches {} with git.", some_of(&catalog.unfetched))
    } else if catalog.packages.is_empty() {
        format!("{} can name sources.", env.show(&env.config_file))
    } else {
        String::new()
    };
    if catalog.packages.is_empty() {
        return format!("No marketplace is on this machine. {next}");
    }
    next
}

fn cells(screen: &Screen, index: usize) -> Vec<Cell> {
    let shelf = screen.loaded.shelf.claude();
    let package = &screen.tabs.catalog.packages()[index];
    let source = match &package.candidate.plugin {
        Some(plugin) => plugin.clone(),
        None => shelf.env().show(package.checkout.source.label().as_ref()),
    };
    let is_installed = package.is_installed(shelf);
    vec![
        Cell::plain(package.candidate.name.to_string()),
        Cell::plain(tokens(package.cost(shelf).tokens)),
        Cell::new(if is_installed { "installed" } else { "" }, GOOD),
        Cell::dim(source),
    ]
}
