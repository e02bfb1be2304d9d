//! laser-wire 0.1.0.

#[path = "decode.rs"]
pub mod decode;
#[path = "drive.rs"]
pub mod drive;

use crate::{Outcome, ensure};
use drive::Client;
use wire::browse::SchemaInfo;
use wire::control::{ProjectionBinding, ProjectionBindingBuilder, SchemaSource};
use wire::http::Capabilities;
use wire_targets as wire;

/// This release validates only in its builders.
fn validate(_: &wire::control::ControlCommand) -> Outcome {
    Ok(())
}

fn onto_warehouse(binding: ProjectionBindingBuilder, offered: &Capabilities) -> Outcome<ProjectionBinding> {
    ensure(offered.backends.iter().any(|backend| backend.id == "warehouse"), "warehouse is not advertised")?;
    Ok(binding.target_on("warehouse", "orders_rows").mirror_to("embedded", "orders_copy").build())
}

async fn register_schema(client: &Client, source: SchemaSource) -> Outcome<u32> {
    Ok(client.register_schema(source, Some("order".into()), Some(2)).await?)
}

async fn get_schema(client: &Client, id: u32) -> Outcome<Option<SchemaInfo>> {
    Ok(client.get_schema(id).await?)
}

async fn drop_schema(client: &Client, id: u32) -> Outcome {
    Ok(client.drop_schema(id).await?)
}
