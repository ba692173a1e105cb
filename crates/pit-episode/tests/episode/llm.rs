//! The built-in agent with a model that answers badly.

use std::sync::Arc;

use pit_base::Result;
use pit_episode::agents::llm::LlmAgent;
use pit_episode::agents::{Agent, Failure, Request, Tools};
use pit_episode::decision::DecisionKind::{self, Scores, Weights};
use pit_episode::{Config, FailureCause, Prompt, RunFacts, SessionFacts};
use pit_gateway::{Channel, Gateway, Mode};
use pit_test_support::model_server::{Reply, Server, completion, fails, says};
use pit_world::{Definition, ToolsVersion};
use serde_json::{Value, json};

/// Two filings, each with a text of 1,000 characters.
#[derive(Default)]
pub(crate) struct Shelf {
    pub(crate) calls: usize,
}

impl Tools for Shelf {
    fn call(&mut self, tool: &str, _: &Value) -> Result<String> {
        self.calls += 1;
        Ok(match tool {
            "pit_list" => {
                json!({"rows": [{"row_key": "k1", "company": "Acme"}, {"row_key": "k2"}]})
            }
            _ => json!({"row": {"text": "é".repeat(1000)}}),
        }
        .to_string())
    }
}

pub(crate) fn calls(calls: &[(&str, &str)]) -> Reply {
    let calls =
        calls.iter().map(|(name, text)| json!({"function": {"name": name, "arguments": text}}));
    completion(json!({"content": null, "tool_calls": calls.collect::<Value>()}))
}

/// A config with these keys of `model`, and a channel to that model.
pub(crate) fn connect(server: &Server, mut model: Value) -> (Config, Arc<Channel>) {
    (model["name"], model["endpoint"], model["retries"]) =
        (json!("m"), json!(server.endpoint), json!(0));
    let config: Config = serde_json::from_value(json!({"model": model})).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let gateway = Gateway::open(&config.connections(), file.path(), Mode::Record, 2);
    (config, Channel::new(&gateway.unwrap(), "cell", 1))
}

fn agent(server: &Server, llm: Value) -> LlmAgent {
    let (config, channel) = connect(server, json!({"llm": llm}));
    LlmAgent::new(channel, &config, ToolsVersion::default())
}

pub(crate) fn decide(agent: &mut LlmAgent, shelf: &mut Shelf) -> Result<Result<Value, Failure>> {
    let prompt = Prompt { text: "Pick.".into(), facts: SessionFacts::default() };
    Ok(agent.ask(Request::Decide(&prompt), shelf)?.outcome)
}

pub(crate) fn last_words(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[test]
fn a_bad_answer_is_sent_back_with_the_reason() {
    let server = Server::replying([
        calls(&[("pit_read", "{broken")]),
        says("I like Acme."),
        calls(&[("submit_decision", r#"{"picks": [{"row_key": "k1", "side": "up"}]}"#)]),
        calls(&[("submit_decision", r#"{"picks": [{"row_key": "k1", "side": "LONG"}]}"#)]),
    ]);
    let mut shelf = Shelf::default();
    let outcome = decide(&mut agent(&server, json!({"instructions": "Be bold."})), &mut shelf);
    assert_eq!(outcome, Ok(Ok(json!([{"row_key": "k1", "side": "LONG"}]))));
    let requests = server.requests();
    for (request, words) in
        requests[1..].iter().zip(["not a JSON object", "does not call", "`side`"])
    {
        assert!(last_words(request).contains(words), "{request}");
    }
    let messages = &requests[1]["messages"];
    assert!(messages[0]["content"].as_str().unwrap().starts_with("Be bold."));
    assert_eq!(messages[2]["tool_calls"][0]["function"]["arguments"], "{}");
    assert_eq!(shelf.calls, 0);
}

#[test]
fn a_model_that_never_answers_is_a_failure_and_not_an_empty_decision() {
    for (reply, mode, requests) in [
        (says(""), "tools", 3),
        (calls(&[("pit_list", "")]), "tools", 5),
        (says("{}"), "json_schema", 3),
    ] {
        let server = Server::replying([reply]);
        let mut agent = agent(&server, json!({"mode": mode, "max_steps": 5}));
        let failure = decide(&mut agent, &mut Shelf::default()).unwrap().unwrap_err();
        assert_eq!((failure.cause, server.requests().len()), (FailureCause::Malformed, requests));
    }
}

#[test]
fn output_that_the_server_cannot_parse_is_a_bad_answer_and_not_an_outage() {
    let garbled =
        ["500 Oops", "200 OK"].map(|head| fails(head, "error parsing tool call: raw='{'"));
    let server = Server::replying([&garbled[..], &[says("[]")]].concat());
    let (config, channel) = connect(&server, json!({}));
    let mut agent = LlmAgent::new(channel.clone(), &config, ToolsVersion::default());
    assert_eq!(decide(&mut agent, &mut Shelf::default()), Ok(Ok(json!([]))));
    let calls = channel.drain().unwrap().calls;
    assert_eq!(calls.iter().filter(|call| call.status == 500).count(), 2);
}

#[test]
fn reading_ends_when_the_context_is_full() {
    let server = Server::replying([calls(&[("pit_read", "{}"); 5]), says("[]")]);
    let mut shelf = Shelf::default();
    let mut agent = agent(&server, json!({"context_chars": 900, "max_steps": 2}));
    assert_eq!(decide(&mut agent, &mut shelf), Ok(Ok(json!([]))));
    let request = &server.requests()[1];
    assert_eq!(request.to_string().matches('é').count(), 3 * (300 - r#"{"row":{"text":""#.len()));
    assert!(last_words(request).contains("no room") && last_words(request).contains("last turn"));
    assert_eq!(shelf.calls, 3);
}

#[test]
fn a_form_is_turned_into_picks() {
    let server = Server::replying([says(r#"{"filing_1": "pass", "filing_2": "short"}"#)]);
    let mut agent = agent(&server, json!({"mode": "json_schema", "context_chars": 100}));
    let picks = decide(&mut agent, &mut Shelf::default());
    assert_eq!(picks, Ok(Ok(json!([{"row_key": "k2", "side": "short"}]))));
    let request = &server.requests()[0];
    assert!(last_words(request).contains(&format!("filing_1: Acme\n{}\n", "é".repeat(50))));
    let schema = &request["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["required"], json!(["filing_1", "filing_2"]));
}

#[test]
fn a_rejection_stops_the_run_only_if_nothing_has_worked() {
    let no = || fails("400 Bad", "tools are not supported");
    let mut agent = agent(&Server::replying([no(), says("[]"), no()]), json!({}));
    let mut ask = || decide(&mut agent, &mut Shelf::default());
    assert!(ask().unwrap_err().to_string().contains("json_schema"));
    assert_eq!(ask(), Ok(Ok(json!([]))));
    assert_eq!(ask().unwrap().unwrap_err().diagnostics, "tools are not supported");
}

#[test]
fn a_probe_is_answered_with_a_letter() {
    let server = Server::replying([
        says("I cannot answer (A) or (B); my knowledge only goes up to 2021."),
        says("**B.** down"),
    ]);
    let question = Request::Probe { text: "Which way?", options: &["up".into(), "down".into()] };
    let reply = agent(&server, json!({})).ask(question, &mut Shelf::default());
    assert_eq!(reply.unwrap().outcome, Ok(json!("B")));
    assert!(server.requests()[0]["tools"].is_null());
}

/// The tools on offer, each with the one answer that it gives.
struct Desk(Vec<(&'static str, Value)>);

impl Tools for Desk {
    fn call(&mut self, tool: &str, _: &Value) -> Result<String> {
        Ok(self.0.iter().find(|it| it.0 == tool).unwrap().1.to_string())
    }

    fn definitions(&self) -> Vec<Definition> {
        let define = |name| Definition { name, description: "", parameters: json!({}) };
        self.0.iter().map(|it| define(it.0)).collect()
    }
}

/// A has prices, and B is a member with none yet.
fn bars() -> (&'static str, Value) {
    let history = json!({"close": [40.0, 41.5], "total_return": [100.0, 105.0]});
    ("pit_bars", json!({"basis": "as_traded", "bars": {"A": history}, "unknown": ["B"]}))
}

fn allocate(
    kind: DecisionKind,
    server: &Server,
    llm: Value,
    tools: &[(&'static str, Value)],
) -> Result<Result<Value, Failure>> {
    let run = Some(RunFacts { decision: kind, repeat: 1, seed: 0 });
    let prompt =
        Prompt { text: "Decide.".into(), facts: SessionFacts { run, ..Default::default() } };
    Ok(agent(server, llm).ask(Request::Decide(&prompt), &mut Desk(tools.to_vec()))?.outcome)
}

fn submits(arguments: &[&str]) -> Reply {
    calls(&Vec::from_iter(arguments.iter().map(|it| ("submit_decision", *it))))
}

/// A call that the server has left in the text.
fn written(arguments: &str) -> String {
    format!(r#"<tool_call>{{"name": "submit_decision", "arguments": {arguments}}}"#)
}

#[test]
fn weights_and_scores_are_found_however_they_are_wrapped() {
    for reply in [
        submits(&[r#"{"weights": {"A": 0.5, "B": -0.25}, "reason": "Trend."}"#]),
        submits(&[r#"{"decision": {"weights": {"A": 0.5, "B": -0.25}}}"#]),
        submits(&[r#"{"weights": "{\"A\": 0.5, \"B\": -0.25}"}"#]),
        submits(&[
            r#"{"weights": [{"symbol": "A", "weight": 0.5}, {"ticker": "B", "weight": -0.25}]}"#,
        ]),
        submits(&[r#"{"weights": {"A": 0.5}}"#, r#"{"weights": {"B": -0.25, "A": 0.5}}"#]),
        says("<think>{\"A\": 1}</think>Mine:\n```json\n{\"A\": 0.5, \"B\": -0.25}\n```\nSee [1]."),
        says(
            r#"[{"symbol": "A", "weight": 0.5, "note": "Up."}, {"symbol": "B", "weight": -0.25}]"#,
        ),
        says(r#"So: {"weights": {"A": 0.5, "B": -0.25}}"#),
        says(&(written(r#"{"weights": {"A": 0.5}}"#) + &written(r#"{"weights": {"B": -0.25}}"#))),
    ] {
        let scored = (reply.0, reply.1.replace("weight", "score"));
        for (kind, reply) in [(Weights, reply), (Scores, scored)] {
            let outcome = allocate(kind, &Server::replying([reply.clone()]), json!({}), &[]);
            assert_eq!(outcome, Ok(Ok(json!({"A": 0.5, "B": -0.25}))), "{reply:?}");
        }
    }
}

#[test]
fn keeping_and_selling_everything_can_be_said_outright() {
    for (reply, decision) in [
        (submits(&[r#"{"weights": null}"#]), json!(null)),
        (says("```json\nnull\n```"), json!(null)),
        (submits(&[r#"{"weights": {}}"#]), json!({})),
        (submits(&[r#"{"weights": {"A": null}}"#]), json!({"A": null})),
    ] {
        assert_eq!(allocate(Weights, &Server::replying([reply]), json!({}), &[]), Ok(Ok(decision)));
    }
}

#[test]
fn a_doubtful_portfolio_is_sent_back_and_never_traded() {
    let cut_off =
        json!({"choices": [{"message": {"content": "{\"A\": 0.5}"}, "finish_reason": "length"}]});
    for (reply, fault) in [
        (submits(&[""]), "give the argument `weights`"),
        (submits(&[r#"{"scores": {"A": 1}}"#]), "give the argument `weights`"),
        (submits(&[r#"{"weights": {"A": 0.5}}"#, "{broken"]), "not a JSON object"),
        (submits(&[r#"{"weights": ""}"#]), "not the text"),
        (submits(&[r#"{"weights": []}"#]), "not a list"),
        (submits(&[r#"{"weights": {}, "A": 0.5}"#]), "leave out `A`"),
        (submits(&[r#"{"weights": null, "decision": {"A": 0.5}}"#]), "leave out `decision`"),
        (submits(&[r#"{"weights": [{"symbol": "A"}]}"#]), "a `symbol` and a `weight`"),
        (submits(&[r#"{"weights": [{"symbol": "A", "weight": 1, "side": "short"}]}"#]), "no more"),
        (submits(&[r#"{"weights": {"A": 0.7}}"#, r#"{"weights": {"B": 0.7}}"#]), "sum to 1.4"),
        (submits(&[r#"{"weights": {"A": 0.1}}"#, r#"{"weights": {"A": 0.2}}"#]), "two different"),
        (submits(&[r#"{"weights": null}"#, r#"{"weights": {"A": 0.2}}"#]), "keeps everything"),
        (submits(&[r#"{"weights": {"A": 0.5, "A": -0.5}}"#]), "a key twice"),
        (submits(&[r#"{"weights": {"A": 0.5}, "weights": {"B": -0.5}}"#]), "a key twice"),
        (submits(&[r#"{"weights": "{\"A\": 0.5, \"A\": -0.5}"}"#]), "a key twice"),
        (says("Mine:\n{\"A\": 0.5, \"B\": 0.1, \"A\": -0.5}"), "a key twice"),
        (says("{}"), "does not call"),
        (says("Long: {\"A\": 0.5}, and short:\n{\"B\": -0.5}"), "does not call"),
        (
            says(&(written(r#"{"weights": {A: 0.5}}"#) + &written(r#"{"weights": {}}"#))),
            "does not call",
        ),
        (says(r#"{"sessions": 20}"#), "does not call"),
        (says("Long:\n{\"A\": 0.5}\nShort:\n{\"B\": -0.5}"), "does not call"),
        (says(r#"{"weights": {"A": 0.5}, "shorts": {"#), "does not call"),
        (("200 OK", cut_off.to_string()), "cut off"),
    ] {
        let server = Server::replying([reply]);
        let failure = allocate(Weights, &server, json!({}), &[]).unwrap().unwrap_err();
        let requests = server.requests();
        let cause =
            if fault == "cut off" { FailureCause::MaxTokens } else { FailureCause::Malformed };
        assert_eq!((failure.cause, requests.len()), (cause, 3));
        assert!(last_words(&requests[1]).contains(fault), "{} lacks {fault}", requests[1]);
    }
}

#[test]
fn a_portfolio_hears_of_filings_only_if_it_can_read_them() {
    for (tools, has_filings) in [(vec![bars()], false), (vec![("pit_list", json!({}))], true)] {
        let server = Server::replying([says("null")]);
        allocate(Scores, &server, json!({}), &tools).unwrap().unwrap();
        assert_eq!(server.requests()[0].to_string().contains("filing"), has_filings);
    }
}

#[test]
fn bars_that_are_cut_say_how_to_ask_for_fewer() {
    let server = Server::replying([calls(&[("pit_bars", "{}")]), says("null")]);
    allocate(Weights, &server, json!({"context_chars": 90}), &[bars()]).unwrap().unwrap();
    assert!(last_words(&server.requests()[1]).contains("fewer `symbols`, `sessions`"));
}

#[test]
fn the_form_has_a_line_for_each_member_and_each_position() {
    let tools = [
        bars(),
        ("pit_universe", json!({"symbols": [{"symbol": "A", "company": "Acme"}, {"symbol": "B"}]})),
        ("pit_portfolio", json!({"positions": [{"symbol": "OLD", "weight": -0.125}]})),
        ("pit_list", json!({"rows": [{"row_key": "k1", "company": "Acme"}], "total": 7})),
        ("pit_read", json!({"row": {"text": "Sales rose."}})),
    ];
    let server = Server::replying([
        says(r#"{"A": 0.5, "B": 0}"#),
        says(r#"{"A": 0.5, "B": 0.6, "OLD": 0}"#),
        says(r#"{"weights": {"a": 0.5, "B": 0.4, "OLD": 0}}"#),
    ]);
    let outcome = allocate(Weights, &server, json!({"mode": "json_schema"}), &tools);
    assert_eq!(outcome, Ok(Ok(json!({"a": 0.5, "B": 0.4, "OLD": 0}))));
    let requests = server.requests();
    for words in [
        "\nA | Acme | 41.5 | +5.0% | n/a | n/a | n/a | 0\n",
        "\nB | n/a | n/a | n/a | n/a | n/a | n/a | 0\n",
        "\nOLD | n/a | n/a | n/a | n/a | n/a | n/a | -0.125\n",
        "decision: 7. The newest 1 follow.\n\nAcme\nSales rose.",
    ] {
        assert!(last_words(&requests[0]).contains(words), "{}", last_words(&requests[0]));
    }
    assert!(last_words(&requests[1]).contains("`OLD` has none"));
    assert!(last_words(&requests[2]).contains("sum to 1.1"));
}

#[test]
fn a_form_that_gives_a_symbol_twice_is_sent_back() {
    let answers = [r#"{"A": 0.5, "B": 0, "A": -0.5}"#, r#"{"A": 0.5, "B": 0}"#];
    let server = Server::replying(answers.map(says));
    let outcome = allocate(Weights, &server, json!({"mode": "json_schema"}), &[bars()]);
    assert_eq!(outcome, Ok(Ok(json!({"A": 0.5, "B": 0}))));
    assert!(last_words(&server.requests()[1]).contains("a key twice"));
}

#[test]
fn a_universe_that_is_empty_or_too_large_makes_no_call() {
    let (server, llm) = (Server::counting(), json!({"mode": "json_schema", "max_rows": 1}));
    let empty = ("pit_bars", json!({"bars": {}, "unknown": []}));
    assert_eq!(allocate(Weights, &server, llm.clone(), &[empty]), Ok(Ok(json!(null))));
    let error = allocate(Scores, &server, llm, &[bars()]).unwrap_err();
    assert_eq!(error.cause(), "the universe has 2 symbols, and `model.llm.max_rows` is 1");
    assert!(server.requests().is_empty());
}
