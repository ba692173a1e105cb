//! The as-of tools over the Model Context Protocol.

use pit_base::{Error, Result};
use pit_world::{Answer, Toolbox, ToolsVersion};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

/// Serves `tools` on standard input and output until the client goes.
pub(crate) fn serve(tools: Toolbox) -> Result<()> {
    let broken = |cause: String| {
        Error::new(format!("the MCP session failed: {cause}"))
            .hint("have an MCP client start this command, with the stdio transport")
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        let session = Server(tools).serve(rmcp::transport::stdio()).await;
        let ending = session.map_err(|error| broken(error.to_string()))?.waiting().await;
        ending.map(drop).map_err(|error| broken(error.to_string()))
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    outcome
}

struct Server(Toolbox);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let instant = self.0.shown_instant();
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("pit-harness", pit_base::VERSION))
            .with_instructions(format!("These tools show the SEC filings knowable at {instant}."))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = pit_world::definitions(ToolsVersion::default()).into_iter().map(|tool| {
            let schema = tool.parameters.as_object().cloned().unwrap_or_default();
            Tool::new(tool.name, tool.description, schema)
                .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let Answer { json, refusal, .. } = (self.0.call(&request.name, &arguments))
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let mut result = CallToolResult::success(vec![ContentBlock::text(&json)]);
        result.structured_content = serde_json::from_str(&json).ok();
        result.is_error = Some(refusal.is_some_and(pit_world::Refusal::is_callers_mistake));
        Ok(result.into())
    }
}
