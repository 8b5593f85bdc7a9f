pub fn run(_: crate::app::App, _: bool) -> anyhow::Result<()> {
    Ok(())
}
