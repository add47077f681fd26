use std::collections::{HashMap, HashSet};

use super::*;
use crate::analyze::Shortest;
use crate::mechanic::Tracer;
use crate::template::Layouts;
use crate::variety::tests::plain_difference;
use crate::{analyze, analyze_thoroughly};
use tiltwise_core::level::{Cell, Move, PieceKind, Symbol, Symmetry};
use tiltwise_core::testing::random;

fn threads(count: usize) -> Options {
    Options::new().threads(count).memory(1 << 30)
}

fn assert_meets(request: &Request, template: &Template, levels: &[Level]) {
    let mut images = HashSet::new();
    for level in levels {
        let analysis = analyze(level, &threads(1)).unwrap();
        assert_eq!(analysis.length(), level.par(), "{level}");
        assert!(request.lengths.contains(&level.par().unwrap()), "{level}");
        assert!(analysis.is_unique() || !request.unique, "{level}");
        assert_eq!(level.warnings(), [""; 0], "{level}");
        let used = Mechanics::from_iter(analysis.uses());
        assert_eq!(request.uses.without(used), Mechanics::NONE, "{level}");
        if request.tight {
            let thorough = analyze_thoroughly(level, &threads(1)).unwrap();
            assert_eq!((thorough.idle_parts().len(), thorough.idle_untested()), (0, 0), "{level}");
        }
        let symbol = |level: &Level, cell: Cell| Symbol {
            tile: level.tile(cell),
            piece: level.start().colour_at(cell),
        };
        for (cell, _) in level.tiles().filter(|it| !template.floor.contains(&it.0)) {
            assert_eq!(symbol(level, cell), symbol(template.level(), cell), "{level}");
        }
        for entry in &template.kit {
            let cells = template.floor.iter().filter(|&&it| symbol(level, it) == entry.symbol);
            assert!((entry.least..=entry.most).contains(&cells.count()), "{level}");
        }
        let grid = |image: Level| image.to_string().split_once("\n\n").unwrap().1.to_owned();
        let own: HashSet<_> = Symmetry::all().map(|it| grid(level.transformed(it))).collect();
        assert!(own.into_iter().all(|image| images.insert(image)), "{level}");
    }
}

/// The fewest cells in which two of the levels differ, and the fewest tiles.
fn closest(levels: &[Level]) -> (usize, usize) {
    let pairs = (0..levels.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let differences = pairs.map(|(one, other)| plain_difference(&levels[one], &levels[other]));
    differences
        .fold((usize::MAX, usize::MAX), |least, it| (least.0.min(it.cells), least.1.min(it.tiles)))
}

#[test]
fn packs_have_other_walls_in_each_level_and_for_other_lengths() {
    let template = Template::built_in("marble-escape").unwrap();
    let pack = |lengths| {
        let request = Request::new().length(lengths).unique(true).count(20);
        generate(&template, &request, &threads(2))
    };
    let (one, other) = (pack(15..=25), pack(14..=24));
    assert!(one.is_varied() && one.variety_warning().is_none());
    let both = [one.levels(), other.levels()].concat();
    assert!(both.len() == 40 && closest(&both).1 >= 7, "{:?}", closest(&both));
    assert_eq!(HashSet::<_>::from_iter(both.iter().map(Level::title)).len(), 40);
}

#[test]
fn a_small_kit_is_varied_as_long_as_it_can_be_and_then_says_so() {
    let template = Template::built_in("thinkfun").unwrap().with_kit("#=0..2,G=1").unwrap();
    for (count, is_varied) in [(12, true), (150, false)] {
        let request = Request::new().count(count);
        let made = generate(&template, &request, &threads(1));
        assert_eq!((made.levels().len(), made.is_varied()), (count, is_varied));
        let cells = closest(made.levels()).0;
        assert_eq!(made.closest_pair, Some(cells).filter(|&cells| cells < 3));
        assert_eq!(generate(&template, &request, &threads(3)), made);
    }
}

#[test]
fn a_tight_curve_rises_evenly_on_any_threads() {
    let template = Template::built_in_sized("marble-escape", 7, 8).unwrap();
    let request = Request::new().length(3..=12).unique(true).tight(true).curve(true).count(8);
    let made = generate(&template, &request, &threads(1));
    assert_meets(&request, &template, made.levels());
    let rate = |level| analyze(level, &threads(1)).unwrap().difficulty().unwrap();
    let ratings = Vec::from_iter(made.levels().iter().map(rate));
    let step = (ratings[7] - ratings[0]) / 7.0;
    let is_even = |pair: &[f64]| (0.4 * step..1.6 * step).contains(&(pair[1] - pair[0]));
    assert!(step > 0.4 && ratings.windows(2).all(is_even), "{ratings:?}");
    assert_eq!(generate(&template, &request, &threads(3)), made);
}

#[test]
fn tight_levels_keep_what_the_template_and_the_kit_insist_on() {
    let text = "goal: cover\n1 = portal\n.....\n.#...\n.....\n...#.\n.....";
    let template = Template::new(text.parse().unwrap(), "#=3,_=1..2,1=2,R=1,B=1,r=1").unwrap();
    let request = Request::new().length(4..).tight(true).count(3);
    let made = generate(&template, &request, &threads(2));
    assert_eq!(made.levels().len(), 3);
    assert_meets(&request, &template, made.levels());
}

#[test]
fn built_in_templates_give_the_same_true_levels_on_any_threads() {
    for name in Template::NAMES {
        let template = Template::built_in(name).unwrap();
        let request = Request::new().length(9..=14).unique(true).count(6).seed(3);
        let made = generate(&template, &request, &threads(1));
        assert_eq!((made.levels().len(), made.stop()), (6, None));
        assert_meets(&request, &template, made.levels());
        assert_eq!(generate(&template, &request, &threads(3)), made);
        assert_ne!(generate(&template, &request.seed(4), &threads(1)), made);
    }
}

#[test]
fn levels_under_any_rules_meet_the_request() {
    let mut levels = 0;
    for seed in 0..40 {
        let level = random::level(seed, 3..=5, 0..=1);
        let Ok(template) = Template::new(level, "#=0..3,R=1..2,_=0..1") else { continue };
        let request =
            Request::new().length(2..).unique(seed % 2 == 0).count(3).hardest(seed % 5 == 0);
        let request = request.tight(seed % 3 == 0).curve(seed % 4 == 1);
        let made = generate(&template, &request, &threads(1).timeout(Duration::from_millis(30)));
        assert_eq!(
            made.is_varied(),
            closest(made.levels()).0.saturating_mul(10) >= template.floor.len()
        );
        assert!(!made.is_varied() || crate::near_copies(made.levels()).is_empty());
        assert_meets(&request, &template, made.levels());
        levels += made.levels().len();
    }
    assert!(levels > 0);
}

#[test]
fn climbs_on_whole_boards_where_a_layout_has_too_many_starts() {
    let level = format!("goal: cover\n{}", "......\n".repeat(6)).parse().unwrap();
    let template = Template::new(level, "#=6..9,R=3,B=2,r=3,b=2").unwrap();
    let request = Request::new().length(10..).unique(true).count(3);
    let made = generate(&template, &request, &threads(2));
    assert_eq!(made.levels().len(), 3);
    assert_meets(&request, &template, made.levels());
    assert_eq!(generate(&template, &request, &threads(1)), made);
}

#[test]
fn six_stepping_pieces_take_few_boards() {
    let context = &Context::new(&threads(1));
    let kinds = [
        ("cover", "R=3,B=3,r=3,b=3", Request::new()),
        ("cover", "R=6,r=6", Request::new().length(12..=13).unique(true)),
        ("clear red", "R=6,O=1", Request::new().length(8..)),
        ("collect", "R=6,$=20", Request::new().unique(true)),
    ];
    for (goal, kit, request) in kinds {
        let level = format!("motion: step\ngoal: {goal}\n{}", "........\n".repeat(8));
        let template = Template::new(level.parse().unwrap(), &format!("#=8..14,{kit}")).unwrap();
        let (request, boards) = (request.count(3), AtomicU64::new(0));
        let observer = |now: &GenerateProgress| boards.store(now.layouts(), Relaxed);
        let made = generate_with_progress(&template, &request, &threads(1), observer);
        assert!(made.levels().len() == 3 && boards.load(Relaxed) < 300, "{kit}: {boards:?}");
        for level in made.levels() {
            let found =
                Shortest::find(level, 99, usize::MAX, Mechanics::NONE, context).unwrap().unwrap();
            assert_eq!(level.par(), Some(found.moves.len()), "{level}");
            assert!(request.lengths.contains(&found.moves.len()), "{level}");
            assert!(found.is_unique || !request.unique, "{level}");
        }
        assert_eq!(generate(&template, &request, &threads(3)), made);
    }
}

#[test]
fn finds_every_level_of_a_small_kit_and_no_more() {
    let template =
        Template::new("rules: thinkfun\n...\n.O.\n...".parse().unwrap(), "#=0..7,G=1").unwrap();
    let all = generate(&template, &Request::new().count(1000).hardest(true), &threads(2));
    assert!(all.is_proved_hardest() && all.stop().is_none() && all.levels().len() > 50);
    let request = Request::new().count(all.levels().len());
    let made = generate(&template, &request, &threads(2));
    assert_eq!(made.levels().len(), all.levels().len());
    assert_meets(&request, &template, made.levels());
}

#[test]
fn the_hardest_of_a_small_kit_is_proved() {
    let template =
        Template::built_in("thinkfun").unwrap().with_kit("#=0..2,G=1..2,B=0..1").unwrap();
    let request = Request::new().hardest(true).count(3);
    let patient = |count| threads(count).timeout(Duration::from_secs(600));
    let made = generate(&template, &request, &patient(1));
    assert!(made.is_proved_hardest());
    assert_eq!(made.levels()[2].par(), Some(20));
    assert_meets(&request, &template, made.levels());
    assert_eq!(generate(&template, &request, &patient(3)), made);
    let request = request.tight(true);
    let tight = generate(&template, &request, &patient(2));
    assert!(tight.is_proved_hardest() && tight.levels()[0].par() == Some(20));
    assert_meets(&request, &template, tight.levels());
}

fn doors(side: usize, kit: &str) -> Template {
    let grid = format!("{}\n", ".".repeat(side)).repeat(side);
    let text = format!("goal: cover\n1 = portal\nD = door\nk = key\n{grid}");
    Template::new(text.parse().unwrap(), kit).unwrap()
}

fn using(words: &str) -> Request {
    Request::new().uses(Mechanics::parse(words).unwrap().iter())
}

/// What acts in every winning string of so many moves, by trying them all.
fn in_every_solution(level: &Level, length: usize) -> Mechanics {
    let string =
        |number: usize| Vec::from_iter((0..length).map(|at| Move::ALL[number >> (2 * at) & 3]));
    let wins = (0..1 << (2 * length)).map(string).filter(|moves| level.verify(moves).wins());
    wins.fold(Mechanics::ALL, |all, moves| all & Tracer::new(level).game(&moves))
}

#[test]
fn a_mechanic_is_unused_if_any_shortest_solution_does_without_it() {
    let (context, mut in_some) = (&Context::new(&threads(1)), 0);
    for level in (0..2000).map(|seed| random::level(seed, 2..=6, 1..=3)) {
        let Ok(found) = Shortest::find(&level, 4, 2000, Mechanics::ALL, context).unwrap() else {
            continue;
        };
        let always = in_every_solution(&level, found.moves.len());
        assert_eq!(Mechanics::ALL.without(found.unused), always, "{level}");
        in_some += usize::from(Tracer::new(&level).game(&found.moves) != always);
    }
    assert!(in_some > 10, "{in_some}");
}

#[test]
fn demanded_mechanics_act_in_every_shortest_solution() {
    let template = doors(5, "#=0..6,1=0..2,D=0..2,k=0..1,R=1,r=1");
    for request in
        [using("door,portal").length(3..=6), using("key").length(..7).tight(true).curve(true)]
    {
        let request = request.count(6);
        let made = generate(&template, &request, &threads(1));
        let drawn = Vec::from_iter(sample(&template, &request, &threads(2)).levels());
        assert_eq!(generate(&template, &request, &threads(3)), made);
        for levels in [made.levels(), &drawn] {
            assert_eq!(levels.len(), 6);
            assert_meets(&request, &template, levels);
            for level in levels {
                let always = in_every_solution(level, level.par().unwrap());
                assert_eq!(request.uses.without(always), Mechanics::NONE, "{level}");
            }
        }
    }
}

#[test]
fn each_kind_of_piece_can_be_demanded() {
    for kind in PieceKind::ALL.iter().map(|kind| kind.key()) {
        let text = format!("goal: cover\n{kind}: blue\n{}", ".....\n".repeat(5));
        let template = Template::new(text.parse().unwrap(), "#=1..5,R=1,B=0..2,r=1").unwrap();
        let request = using(kind).length(3..).count(3);
        let made = generate(&template, &request, &threads(2));
        assert_eq!(made.levels().len(), 3);
        assert_meets(&request, &template, made.levels());
    }
}

#[test]
fn optional_parts_come_and_go_without_a_warning() {
    let template = doors(4, "#=0..3,1=0..2,D=0..1,k=0..1,R=1,r=0..1");
    for request in [Request::new(), Request::new().tight(true).length(3..)] {
        let request = request.count(30);
        let made = generate(&template, &request, &threads(2));
        assert_meets(&request, &template, made.levels());
        let has_portals = |level: &&Level| level.has_jumps();
        assert!((1..30).contains(&made.levels().iter().filter(has_portals).count()));
    }
}

#[test]
fn the_hardest_are_proved_among_the_levels_that_are_allowed() {
    let template = doors(3, "#=0..1,1=0..2,D=0..1,k=0..1,R=1,r=1");
    for request in [Request::new(), using("portal"), using("door")] {
        // A sample that cannot be filled ends up with every level.
        let all = sample(
            &template,
            &request.clone().count(99_999),
            &threads(2).timeout(Duration::from_millis(300)),
        );
        let request = request.hardest(true).count(2);
        let made = generate(&template, &request, &threads(2).timeout(Duration::from_secs(600)));
        assert!(made.is_proved_hardest() && made.levels().len() == 2);
        assert!(made.levels()[0].par() >= all.levels().map(|level| level.par()).max().flatten());
        assert_meets(&request, &template, made.levels());
    }
}

#[test]
fn a_curve_starts_short_and_bare_and_its_pars_rise() {
    let template = doors(6, "#=0..10,1=2,D=1,k=1,R=1,r=1");
    let request = using("door,portal").length(..=16).tight(true).curve(true).count(20);
    let made = generate(&template, &request, &threads(2));
    let pars = Vec::from_iter(made.levels().iter().map(|level| level.par().unwrap() as f64));
    let parts = |index: usize| crate::analyze::parts(&made.levels()[index]).count();
    assert!(pars[0] <= 5.0 && pars[19] >= 12.0 && curve::rise(&pars) > 0.92, "{pars:?}");
    assert!(parts(0) + 2 <= parts(19), "{} {}", parts(0), parts(19));
}

#[test]
fn a_split_goes_by_the_walls_alone_and_never_changes() {
    let template = Template::built_in("thinkfun").unwrap().with_kit("#=0..4,G=1").unwrap();
    let (splitter, layouts) = (split::Splitter::new(&template), Layouts::new(&template).unwrap());
    let mut by_walls = HashMap::new();
    for assignment in (0..layouts.len()).map(|number| layouts.get(number)) {
        let level = template.layout(&assignment).level;
        let walls = Symmetry::all().map(|it| level.transformed(it).to_string()).min();
        let split = splitter.split(&assignment);
        assert_eq!(*by_walls.entry(walls).or_insert(split), split);
    }
    let tests = by_walls.values().filter(|&&split| split == Split::Test).count();
    assert_eq!((tests, by_walls.len()), (185, 1716));
}
