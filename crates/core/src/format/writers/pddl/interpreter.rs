//! Runs as much of PDDL as the domain uses, so that tests need no planner.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug)]
enum Tree<'a> {
    Word(&'a str),
    List(Vec<Tree<'a>>),
}

/// For each predicate, the arguments for which it holds.
pub(super) type Facts<'a> = BTreeMap<&'a str, BTreeSet<Vec<&'a str>>>;
type Binding<'a> = Vec<(&'a str, &'a str)>;

impl<'a> Tree<'a> {
    fn parse(text: &'a str) -> Self {
        let mut open = vec![Vec::new()];
        let code = text.lines().filter_map(|line| line.split(';').next());
        for part in code.flat_map(|line| line.split_inclusive(['(', ')'])) {
            let words = part.trim_end_matches(['(', ')']).split_whitespace();
            open.last_mut().unwrap().extend(words.map(Tree::Word));
            if part.ends_with('(') {
                open.push(Vec::new());
            } else if part.ends_with(')') {
                let list = Tree::List(open.pop().unwrap());
                open.last_mut().unwrap().push(list);
            }
        }
        assert!(open.len() == 1 && open[0].len() == 1, "unbalanced: {text}");
        open.remove(0).remove(0)
    }

    fn items(&self) -> &[Self] {
        if let Tree::List(items) = self { items } else { &[] }
    }

    /// The word itself, or the first of a list.
    fn head(&self) -> &'a str {
        match self {
            Tree::Word(word) => word,
            Tree::List(items) => items[0].head(),
        }
    }

    fn sections(&self, head: &str) -> impl Iterator<Item = &[Self]> {
        self.items().iter().filter(move |item| item.head() == head).map(|item| &item.items()[1..])
    }
}

/// Each name of a list such as `a b - cell up - direction`, with its type.
fn typed<'a>(mut list: &[Tree<'a>]) -> Binding<'a> {
    let mut names = Vec::new();
    while let Some(dash) = list.iter().position(|word| word.head() == "-") {
        names.extend(list[..dash].iter().map(|name| (name.head(), list[dash + 1].head())));
        list = &list[dash + 2..];
    }
    names
}

fn value<'a>(word: &'a str, binding: &Binding<'a>) -> Option<&'a str> {
    let bound = binding.iter().find(|pair| pair.0 == word).map(|pair| pair.1);
    bound.or(Some(word).filter(|word| !word.starts_with('?')))
}

fn ground<'a>(words: impl Iterator<Item = &'a str>, binding: &Binding<'a>) -> Vec<&'a str> {
    words.map(|word| value(word, binding).expect(word)).collect()
}

/// The extensions of `binding` under which `formula` holds. A variable takes its values from the
/// first atom that has it, which must not be a negated one.
fn matches<'a>(formula: &Tree<'a>, binding: Binding<'a>, facts: &Facts<'a>) -> Vec<Binding<'a>> {
    match (formula.head(), &formula.items()[1..]) {
        ("and", parts) => parts.iter().fold(vec![binding], |found, part| {
            found.into_iter().flat_map(|binding| matches(part, binding, facts)).collect()
        }),
        ("exists", [_, body]) => matches(body, binding, facts),
        ("not", [atom]) => {
            let arguments = ground(atom.items()[1..].iter().map(Tree::head), &binding);
            Vec::from_iter((!facts[atom.head()].contains(&arguments)).then_some(binding))
        }
        (predicate, words) => {
            let known = Vec::from_iter(words.iter().map(|word| value(word.head(), &binding)));
            let fits = |fact: &&Vec<&str>| {
                assert_eq!(fact.len(), words.len(), "{predicate}");
                fact.iter().zip(&known).all(|(&object, known)| known.is_none_or(|it| it == object))
            };
            let extend = |fact: &Vec<&'a str>| {
                let new = words.iter().map(Tree::head).zip(fact.iter().copied());
                binding.iter().copied().chain(new).collect()
            };
            facts[predicate].iter().filter(fits).map(extend).collect()
        }
    }
}

/// Applies the additions of `effect` to `after`, or else its deletions.
fn apply<'a>(
    effect: &Tree<'a>,
    binding: Binding<'a>,
    adds: bool,
    before: &Facts<'a>,
    after: &mut Facts<'a>,
) {
    let (atom, is_added) = match (effect.head(), &effect.items()[1..]) {
        ("and", parts) => {
            return parts.iter().for_each(|it| apply(it, binding.clone(), adds, before, after));
        }
        ("forall", [_, body]) if body.head() != "not" => {
            return apply(body, binding, adds, before, after);
        }
        ("forall", [_, body]) | ("when", [_, body]) => {
            let condition = &if effect.head() == "when" { effect } else { body }.items()[1];
            let found = matches(condition, binding, before).into_iter();
            return found.for_each(|binding| apply(body, binding, adds, before, after));
        }
        ("increase", _) => return,
        ("not", [atom]) => (atom, false),
        _ => (effect, true),
    };
    let arguments = ground(atom.items()[1..].iter().map(Tree::head), &binding);
    let facts = after.get_mut(atom.head()).unwrap();
    match (adds, is_added) {
        (true, true) => _ = facts.insert(arguments),
        (false, false) => _ = facts.remove(&arguments),
        _ => {}
    }
}

pub(super) struct Task<'a> {
    domain: Tree<'a>,
    problem: Tree<'a>,
}

impl<'a> Task<'a> {
    pub(super) fn new(domain: &'a str, problem: &'a str) -> Self {
        Task { domain: Tree::parse(domain), problem: Tree::parse(problem) }
    }

    /// The first state. It panics at a fact whose predicate or objects are not declared for it.
    pub(super) fn start(&self) -> Facts<'a> {
        let objects = typed(self.problem.sections(":objects").next().unwrap());
        let mut facts = Facts::new();
        let mut types = BTreeMap::new();
        for predicate in self.domain.sections(":predicates").flatten() {
            facts.insert(predicate.head(), BTreeSet::new());
            types.insert(predicate.head(), typed(&predicate.items()[1..]));
        }
        for fact in self.problem.sections(":init").flatten().filter(|fact| fact.head() != "=") {
            let arguments = Vec::from_iter(fact.items()[1..].iter().map(Tree::head));
            for (&object, &(_, kind)) in arguments.iter().zip(&types[fact.head()]) {
                assert!(objects.contains(&(object, kind)), "{object} is no {kind}");
            }
            facts.get_mut(fact.head()).unwrap().insert(arguments);
        }
        self.derive(facts)
    }

    /// The domain gives the rules of each predicate together, and after those that they use.
    fn derive(&self, mut facts: Facts<'a>) -> Facts<'a> {
        let rules = Vec::from_iter(self.domain.sections(":derived"));
        rules.iter().for_each(|rule| facts.get_mut(rule[0].head()).unwrap().clear());
        for group in rules.chunk_by(|a, b| a[0].head() == b[0].head()) {
            let (predicate, head) =
                (group[0][0].head(), |rule: &[Tree<'a>]| typed(&rule[0].items()[1..]));
            loop {
                let found = BTreeSet::from_iter(group.iter().flat_map(|rule| {
                    let bindings = matches(&rule[1], Vec::new(), &facts).into_iter();
                    bindings.map(|binding| ground(head(rule).iter().map(|it| it.0), &binding))
                }));
                if found == facts[predicate] {
                    break;
                }
                facts.insert(predicate, found);
            }
        }
        facts
    }

    pub(super) fn is_goal(&self, facts: &Facts<'a>) -> bool {
        let goal = &self.problem.sections(":goal").next().unwrap()[0];
        !matches(goal, Vec::new(), facts).is_empty()
    }

    /// Each action that applies in `direction`, by name, and the state after it.
    pub(super) fn steps(&self, facts: &Facts<'a>, direction: &'a str) -> Vec<(&'a str, Facts<'a>)> {
        let mut steps = Vec::new();
        for action in self.domain.sections(":action") {
            let [name, _, _, _, precondition, _, effect] = action else { panic!("{action:?}") };
            for binding in matches(precondition, vec![("?d", direction)], facts) {
                let mut after = facts.clone();
                for adds in [false, true] {
                    apply(effect, binding.clone(), adds, facts, &mut after);
                }
                steps.push((name.head(), self.derive(after)));
            }
        }
        steps
    }
}
