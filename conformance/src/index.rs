//! laser-wire 0.9.0-dev.2.

#[path = "decode.rs"]
pub mod decode;
#[path = "drive.rs"]
pub mod drive;

use crate::Outcome;
use drive::Client;
use std::num::NonZeroU128;
use wire::browse::SchemaInfo;
use wire::control::{ProjectionBinding, ProjectionBindingBuilder, SchemaSource};
use wire::destination::BackendBinding;
use wire::http::Capabilities;
use wire::validate::Validate;
use wire_index as wire;

const SCOPE: &str = "shop";

fn validate(command: &wire::control::ControlCommand) -> Outcome {
    Ok(command.validate()?)
}

fn onto_warehouse(binding: ProjectionBindingBuilder, offered: &Capabilities) -> Outcome<ProjectionBinding> {
    let warehouse = offered.backends.iter().find(|backend| backend.label == "warehouse");
    let warehouse = warehouse.ok_or("warehouse is not advertised")?;
    warehouse.validate()?;
    let backend =
        BackendBinding { resource_id: warehouse.resource_id, generation: warehouse.observed_backend_generation };
    Ok(ProjectionBinding { backend: Some(backend), skip_rejected: true, ..binding.index("orders_rows").build() })
}

async fn register_schema(client: &Client, source: SchemaSource) -> Outcome<u32> {
    Ok(client.register_schema(source, Some("order".into()), Some(2), Some(SCOPE.into())).await?)
}

async fn get_schema(client: &Client, id: u32) -> Outcome<Option<SchemaInfo>> {
    Ok(client.get_schema(id, Some(SCOPE)).await?)
}

async fn drop_schema(client: &Client, id: u32) -> Outcome {
    let operation = NonZeroU128::new(u128::MAX - u128::from(id)).ok_or("zero operation id")?;
    Ok(client.drop_schema_as(id, Some(SCOPE), operation).await?)
}
