//! The template and the kit that `generate` and `census` work on.

use std::path::Path;

use super::input::InputArgs;
use super::{Failure, output};
use tiltwise_core::runtime::Options;
use tiltwise_design::Template;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct TemplateArgs {
    /// How many of which grid characters go on the template's floor, as in "#=0..6,G=1..2,B=3"
    /// [default: a built-in template's own, or the pieces that a file has]
    #[arg(long, value_name = "KIT", allow_hyphen_values = true)]
    kit: Option<String>,
    /// Resize a built-in template, as in 7x9; its kit stays the same
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = parse_size)]
    size: Option<(usize, usize)>,
    #[command(flatten)]
    input: InputArgs,
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(rows, columns)| side(rows).zip(side(columns)));
    size.ok_or("expected the rows and the columns, as in 7x9")
}

impl TemplateArgs {
    /// The template's name, and the template. A built-in one outranks a file of the same name.
    pub(crate) fn read(
        &self,
        source: &Path,
        budget: &Options,
    ) -> Result<(String, Template), Failure> {
        let mut built_in = source.to_str().and_then(Template::built_in);
        if let Some((rows, columns)) = self.size {
            let sized = Template::built_in_sized(&source.to_string_lossy(), rows, columns);
            built_in = Some(sized.map_err(|error| match built_in {
                Some(_) => Failure::usage(format_args!("--size {rows}x{columns}: {error}")),
                None => Failure::usage(format_args!("--size needs a built-in template: {error}")),
            })?);
        }
        let (name, level) = match &built_in {
            Some(template) => (source.to_string_lossy().to_lowercase(), template.level().clone()),
            None if source != Path::new("-") && !source.exists() => {
                return Err(Failure::usage(format_args!(
                    "`{}` is neither a file nor a built-in template: those are {}",
                    output::printable(&source.to_string_lossy()),
                    Template::NAMES.join(", ")
                )));
            }
            None => self.input.within(budget).template(Some(source))?,
        };
        let template = match &self.kit {
            Some(kit) => Some(Template::new(level, kit)),
            None => built_in.map(Ok).or_else(|| Template::from_pieces(&level)),
        };
        let no_kit =
            format!("{name} has no pieces to place: give a kit, as in --kit \"#=0..3,R=1\"");
        let template = template.ok_or(Failure::usage(no_kit))?.map_err(Failure::usage)?;
        Ok((name, template))
    }
}
