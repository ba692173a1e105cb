//! EDGAR abbreviates the words of a name that a company's own text writes out, and the reverse.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Words that stand for each other.
const ALIKE: &str =
    "amer america american, assn association, assoc associates, bancorp bancorporation,
    bk bank, bldg building, cap capital, cent central, chem chemical, co company, cos companies,
    comm communications, cons consolidated, corp corporation, ctr center, dev development,
    elec electric, ent entertainment, equip equipment, fd fund, fds funds, fed federal,
    fin finl finance financial, gen general, govt government, grp group, hldg holding,
    hldgs holdings, hlth health, inc incorporated, ind inds industries, indl industrial,
    ins insurance, intl international, inv invt investment, invs invts investments,
    labs laboratories, ltd limited, med medical, mfg manufacturing, mgmt management, mkt market,
    mtg mortgage, mun muni municipal, mut mutual, natl national, pac pacific, prods products,
    ppty property, pptys properties, pub public, pwr power, res resources, rlty realty,
    secs securities, svc serv service, svcs services, svgs savings, sys system systems,
    tech technology technologies, tr trust, transn transportation, utd united, util utilities";

/// Each word doubles the spellings, and real names need far fewer.
const MOST_SPELLINGS: usize = 256;

fn alike(word: &str) -> Option<&'static [&'static str]> {
    static WORDS: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let groups = ALIKE.split(',').map(|group| group.split_whitespace().collect::<Vec<_>>());
        groups.flat_map(|all| all.clone().into_iter().map(move |it| (it, all.clone()))).collect()
    });
    WORDS.get(word).map(Vec::as_slice)
}

pub(super) fn has_others(word: &str) -> bool {
    alike(word).is_some()
}

pub(super) fn are_alike(word: &str, other: &str) -> bool {
    word == other || alike(word).is_some_and(|all| all.contains(&other))
}

/// The words run together, in each way that a text may spell them. The first is as they are given.
pub(super) fn of(words: &[String]) -> Vec<String> {
    let mut spellings = vec![String::new()];
    for (place, word) in words.iter().enumerate() {
        let mut others: Vec<&str> = match word.as_str() {
            "and" | "of" | "the" if place > 0 => vec![""],
            // Alone, `Fed` or `Cap` would not be the name.
            _ if words.len() == 1 => Vec::new(),
            _ => alike(word).unwrap_or(&[]).iter().copied().filter(|it| it != word).collect(),
        };
        if spellings.len() * (others.len() + 1) > MOST_SPELLINGS {
            others.clear();
        }
        let ending = |end: &str| spellings.iter().map(|it| [it, end].concat()).collect::<Vec<_>>();
        let added: Vec<String> = others.into_iter().flat_map(ending).collect();
        spellings.iter_mut().for_each(|spelling| spelling.push_str(word));
        spellings.extend(added);
        // `PUBLIC SERVICE CO NEW MEXICO` has lost its `of`.
        let may_take_of = ["co", "corp", "bank"].iter().any(|it| are_alike(word, it))
            && words.get(place + 1).is_some_and(|next| next != "of");
        if may_take_of && spellings.len() * 2 <= MOST_SPELLINGS {
            spellings.extend(spellings.iter().map(|it| format!("{it}of")).collect::<Vec<_>>());
        }
    }
    spellings
}
