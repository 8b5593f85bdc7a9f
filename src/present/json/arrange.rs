//! The JSON of `group` and `focus`, when they only look.

use crate::shelf::focus::FocusReport;
use crate::shelf::lookup::Group;
use serde::Serialize;

#[derive(Serialize)]
pub struct GroupsJson<'a> {
    groups: Vec<GroupJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    members: &'a [String],
    skills: Vec<&'a str>,
    missing: &'a [&'a str],
}

impl<'a> GroupsJson<'a> {
    pub fn new(groups: &'a [Group<'a>]) -> GroupsJson<'a> {
        let groups = groups.iter().map(|group| GroupJson {
            name: group.name,
            members: group.members,
            skills: group.rows.iter().map(|row| row.name()).collect(),
            missing: &group.missing,
        });
        GroupsJson {
            groups: groups.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct FocusJson<'a> {
    focus: Option<ReportJson<'a>>,
}

#[derive(Serialize)]
struct ReportJson<'a> {
    selectors: &'a [String],
    used: bool,
    user_only: &'a [String],
    name_only: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    off: &'a [String],
    plugins_off: &'a [String],
    newer: &'a [String],
}

impl<'a> FocusJson<'a> {
    pub fn new(report: Option<&'a FocusReport>) -> FocusJson<'a> {
        let focus = report.map(|report| ReportJson {
            selectors: &report.wanted.selectors,
            used: report.wanted.used,
            user_only: &report.user_only,
            name_only: &report.name_only,
            off: &report.off,
            plugins_off: &report.plugins_off,
            newer: &report.newer,
        });
        FocusJson { focus }
    }
}
