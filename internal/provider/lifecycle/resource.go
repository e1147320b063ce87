package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
)

var (
	_ resource.ResourceWithConfigure      = (*managed)(nil)
	_ resource.ResourceWithValidateConfig = (*managed)(nil)
	_ resource.ResourceWithModifyPlan     = (*managed)(nil)
	_ resource.ResourceWithIdentity       = (*managed)(nil)
	_ resource.ResourceWithImportState    = (*managed)(nil)
	_ resource.ResourceWithMoveState      = (*managed)(nil)
)

// managed is the resource of a Kind.
type managed struct {
	kind *Kind
	conn *Connection
}

// NewResource returns the kind's resource.
func (k *Kind) NewResource() resource.Resource {
	return &managed{kind: k}
}

func (r *managed) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.kind.Name
}

func (r *managed) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.kind.Fields.ResourceSchema(r.kind.Description)
	resp.Schema.Blocks[Timeouts] = TimeoutsBlock(ctx, r.kind.Timeout, "create", "read", "update", "delete")
}

func (r *managed) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		r.kind.Key: identityschema.StringAttribute{RequiredForImport: true, Description: "ARN that identifies the " + r.kind.Noun + "."},
	}
}

func (r *managed) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.conn = ConnectionOf(req.ProviderData)
}

// ValidateConfig also runs at apply, before any call, with the values that the plan did not know.
func (r *managed) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := r.config(req.Config)
	resp.Diagnostics.Append(r.conn.Report(r.kind.Noun, config, r.kind.Inspect(config, r.conn.Caller))...)
}

func (r *managed) config(config tfsdk.Config) mapping.Object {
	if !r.kind.tagged() {
		return field.Object(config.Raw)
	}
	return r.conn.withDefaultTags(field.Object(config.Raw))
}

func (r *managed) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	change := &Change{Config: r.config(req.Config), Prior: field.Object(req.State.Raw)}
	change.Planned = r.kind.Fields.Plan(field.Object(req.Config.Raw), change.Prior)
	change.Planned[Timeouts] = change.Config[Timeouts]
	if r.kind.tagged() {
		change.Planned[tagsAll] = r.conn.plannedTags(change.Config)
	}
	if change.Prior != nil {
		change.Changed = r.kind.changed(change.Prior, change.Planned)
		change.Replace = r.kind.Fields.Replacing(change.Prior, change.Planned)
		if len(change.Changed) > 0 || !sameTags(change.Prior, change.Planned) {
			r.kind.Fields.ForgetVolatile(change.Planned)
		}
	}
	if r.kind.Plan != nil {
		resp.Diagnostics.Append(r.conn.Report(r.kind.Noun, change.Config, r.kind.Plan(ctx, r.conn, change))...)
	}
	resp.Plan.Raw = field.Value(req.Plan.Raw.Type(), change.Planned)
	resp.RequiresReplace = change.Replace
}

// ImportState leaves the reading to Read, which Terraform calls next.
func (r *managed) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root(r.kind.Key), path.Root(r.kind.Key), req, resp)
	if resp.Diagnostics.HasError() {
		return
	}
	if err := r.kind.checkARN(mapping.Text(field.Object(resp.State.Raw), r.kind.Key)); err != nil {
		resp.Diagnostics.Append(Failure("import "+r.kind.Noun, err))
	}
}

// store writes an object to Terraform's state and identity.
func (k *Kind) store(object mapping.Object, state *tftypes.Value, identity *tfsdk.ResourceIdentity) {
	*state = field.Value(state.Type(), object)
	if identity != nil {
		identity.Raw = field.Value(identity.Raw.Type(), object)
	}
}
