//! Serves tools on standard input and output.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pit_base::{Error, Result};
use pit_episode::decision::SUBMIT;
use pit_world::{Answer, Definition, Refusal};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

/// What a client is served.
pub(crate) trait Service: Send + 'static {
    fn instructions(&self) -> String;

    fn definitions(&self) -> Vec<Definition>;

    /// An error means that the client's mistake was not the cause.
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer>;

    /// The client has gone.
    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Serves until the client goes.
pub(crate) fn serve(service: impl Service) -> Result<()> {
    let server = Server(Arc::new(Mutex::new(service)));
    let broken = |cause: String| {
        Error::new(format!("the MCP session failed: {cause}"))
            .hint("have an MCP client start this command, with the stdio transport")
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        let session = server.clone().serve(rmcp::transport::stdio()).await;
        let ending = session.map_err(|error| broken(error.to_string()))?.waiting().await;
        ending.map(drop).map_err(|error| broken(error.to_string()))
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    server.service().end().and(outcome)
}

#[derive(Clone)]
struct Server(Arc<Mutex<dyn Service>>);

impl Server {
    fn service(&self) -> MutexGuard<'_, dyn Service> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("pit-harness", pit_base::VERSION))
            .with_instructions(self.service().instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let service = self.service();
        let tools = service.definitions().into_iter().map(|tool| {
            let is_read_only = tool.name != SUBMIT;
            // Many clients never show a server's instructions to their model.
            let description = match is_read_only {
                true => tool.description.to_owned(),
                false => format!("{} {}", tool.description, service.instructions()),
            };
            let schema = tool.parameters.as_object().cloned().unwrap_or_default();
            Tool::new(tool.name, description, schema)
                .with_annotations(ToolAnnotations::new().read_only(is_read_only).open_world(false))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let Answer { json, refusal, .. } = (self.service().call(&request.name, &arguments))
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let mut result = CallToolResult::success(vec![ContentBlock::text(&json)]);
        result.structured_content = serde_json::from_str(&json).ok();
        result.is_error = Some(refusal.is_some_and(Refusal::is_callers_mistake));
        Ok(result.into())
    }
}
