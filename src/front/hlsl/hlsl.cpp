#include "front/hlsl/hlsl.h"

#include "front/common/call_graph.h"
#include "front/common/lower/lower.h"
#include "front/hlsl/check/operators.h"
#include "front/hlsl/declare/descriptors.h"
#include "front/hlsl/declare/entry_point.h"
#include "front/hlsl/declare/pixel_inputs.h"
#include "front/hlsl/declare/reflection.h"
#include "front/hlsl/declare/signatures.h"
#include "front/hlsl/macros.h"
#include "front/hlsl/parse/parser.h"
#include "ir/walk.h"

namespace sheen::hlsl {
namespace {

struct ProfileRow {
    std::string_view prefix;
    std::optional<Stage> stage;
};

constexpr ProfileRow profile_rows[] = {
    {"ps", Stage::Fragment},    {"vs", Stage::Vertex},         {"gs", Stage::Geometry},
    {"hs", Stage::TessControl}, {"ds", Stage::TessEvaluation}, {"cs", Stage::Compute},
    {"lib", std::nullopt},      {"ms", Stage::Mesh},           {"as", Stage::Task},
};

class HlslDialect final : public front::Dialect {
public:
    HlslDialect(const Options& options, const front::Context& context, bool only_preprocesses)
        : options_(options),
          rules_(rules_for(options)),
          environment_(context.settings.environment),
          only_preprocesses_(only_preprocesses) {}

    void begin(std::span<const front::Token> /*version*/, SourceLoc /*loc*/) override {}
    bool line_directive_numbers_itself() const override { return false; }
    bool allows_undefined_in_condition() const override { return true; }
    bool has_lenient_macros() const override { return true; }
    bool follows_clang() const override { return rules_.has_dxc_macros; }
    bool follows_fxc() const override { return rules_.has_fxc_preprocessor; }
    bool forgives_imbalance() const override {
        return rules_.forgives_open_conditionals && (only_preprocesses_ || !rules_.has_fxc_preprocessor);
    }
    bool expands_before_pasting() const override { return rules_.expands_before_pasting; }

    std::optional<int> predefined_macro(std::string_view name) const override {
        return value_of_predefined_macro(name, options_, rules_, environment_);
    }

private:
    const Options& options_;
    Rules rules_;
    spv::Target environment_;
    bool only_preprocesses_;
};

bool can_be_entry(const Routine& routine) {
    return routine.body_position != 0 && routine.scope->is_namespace && !routine.is_instance &&
           routine.original == nullptr;
}

void report_missing_entry(Unit& unit) {
    const bool is_library = !unit.options.profile.stage;
    Diagnostic& error =
        is_library
            ? unit.context.diagnostics.error(
                  {}, "the library has no function with the attribute 'shader'; exporting functions is not supported")
            : unit.context.diagnostics.error({}, "there is no entry point '{}'", unit.options.entry);
    const auto has_semantic = [](const Declarator& declarator) {
        const Structure* structure = structure_of(innermost(declarator.type));
        return declarator.semantic ||
               (structure != nullptr &&
                std::ranges::any_of(structure->members, [](const Member& member) { return bool(member.semantic); }));
    };
    for (const Routine& routine : unit.routines) {
        if (can_be_entry(routine) && (has_semantic(routine.result) || !routine.result.attributes.empty() ||
                                      std::ranges::any_of(routine.parameters, has_semantic))) {
            error.note(routine.result.loc, "'{}' could be one", unit.text(routine.result.name));
        }
    }
}

std::vector<std::pair<Routine*, Stage>> find_entries(Unit& unit) {
    const Options& options = unit.options;
    const std::string_view wanted = std::string_view(options.entry).substr(options.entry.rfind(':') + 1);
    std::vector<std::pair<Routine*, Stage>> entries;
    for (Routine& routine : unit.routines) {
        if (!can_be_entry(routine) || (routine.result.has(Modifier::Static) && unit.rules.modifiers_must_suit)) {
            continue;
        }
        if (options.profile.stage && unit.text(routine.result.name) == wanted) {
            entries = {{&routine, *options.profile.stage}};
        } else if (const Attribute* shader = routine.result.attribute("shader");
                   shader != nullptr && !options.profile.stage) {
            entries.emplace_back(&routine, stage_in(unit, *shader).value_or(Stage::Compute));
        }
    }
    if (entries.empty()) {
        report_missing_entry(unit);
    }
    return entries;
}

void make_all_floats_precise(ir::Module& module) {
    for (const ir::ValueId function : module.functions) {
        ir::walk(module, module.body(function), [&](ir::ValueId inst) {
            const bool computes = module[inst].op != Op::Load && module[inst].op != Op::Call;
            if (computes && module.type_of(inst).is_numeric() && ir::is_float(module.type_of(inst).scalar)) {
                module[inst].flags |= ir::Flag::Precise;
            }
        });
    }
}

void build_module(Unit& unit, Parser& parser) {
    const Options& options = unit.options;
    Diagnostics& diagnostics = unit.context.diagnostics;
    for (const auto& [routine, stage] : find_entries(unit)) {
        EntryPoint entry(unit, *routine, stage);
        if (!diagnostics.has_errors()) {
            parser.check_bodies();
        }
        if (!diagnostics.has_errors()) {
            entry.finish(options.entry_name.empty() ? unit.text(routine->result.name)
                                                    : std::string_view(options.entry_name));
        }
        if (unit.rules.render_targets_take_uav_registers) {
            unit.placement.first_writable_register = entry.render_target_count();
        }
        unit.stage = nullptr;
    }
    if (diagnostics.has_errors()) {
        return;
    }

    settle_fixed_variables(unit);
    finish_block(unit, unit.resources.loose_uniforms);
    finish_block(unit, unit.resources.uniform_parameters);
    check_blocks(unit);
    unit.resources.finish();
    front::check_call_graph(unit.program, diagnostics);
    if (!diagnostics.has_errors()) {
        unit.module.source_language = spv::SourceLanguage::HLSL;
        unit.module.source_version = options.profile.major * 100 + options.profile.minor * 10;
        front::lower(unit.program, unit.tree.lowered_types, unit.context.settings.names_locals, unit.module,
                     diagnostics);
        unit.resources.describe_pools();
        describe_resources(unit);
        if (unit.rules.has_direct3d_interface) {
            describe_bindings(unit);
        }
        if (options.reflects_resources) {
            reflect_resources(unit);
        }
        if (options.ieee_strict) {
            make_all_floats_precise(unit.module);
        }
    }
}

}  // namespace

std::optional<Profile> profile_named(std::string_view name) {
    const size_t end = std::min(name.find('_'), name.size());
    const ProfileRow* row = std::ranges::find(profile_rows, name.substr(0, end), &ProfileRow::prefix);
    const std::string_view model = name.substr(end);
    const bool is_well_formed = model == "_6_10" || (model.size() == 4 && model[2] == '_');
    if (row == std::end(profile_rows) || !is_well_formed) {
        return std::nullopt;
    }
    const auto major = static_cast<uint32_t>(model[1] - '0');
    const auto minor = static_cast<uint32_t>(model.size() == 4 ? model[3] - '0' : 10);
    const bool exists = major == 6 ? minor <= 9 || model.size() > 4 : (major == 4 || major == 5) && minor <= 1;
    return exists ? std::optional(Profile{row->stage, major, minor}) : std::nullopt;
}

std::string name_of(const Profile& profile) {
    const ProfileRow* row = std::ranges::find(profile_rows, profile.stage, &ProfileRow::stage);
    return format_text("{}_{}_{}", row != std::end(profile_rows) ? row->prefix : "lib", profile.major, profile.minor);
}

Unfinished compile(front::PreprocessorInput input, const Options& options, front::Context& context, ir::Module& module,
                   SoundBodies* sound_bodies) {
    HlslDialect dialect(options, context, false);
    Reporter reporter(context.diagnostics, context.symbols, options);
    const front::Preprocessed source = front::preprocess(std::move(input), dialect, context);
    if (context.diagnostics.has_errors()) {
        return {};
    }

    reporter.warnings.read_pragmas(source, context);
    Unit unit(options, context, reporter, module);
    front::TokenStream tokens(source.tokens, context);
    Parser parser(unit, tokens, source);
    unit.reads_attributes = mentions_attribute_functions(unit, source.tokens);
    parser.parse_declarations();
    if (context.diagnostics.has_errors()) {
        return {};
    }
    build_module(unit, parser);
    Unfinished unfinished{unit.placement, std::move(unit.resources.pools)};
    if (unit.has_late_checks) {
        unfinished.late_checks = {.unrolls_to_any_bound = unit.rules.unrolls_to_any_bound};
    }
    if (unit.rules.has_direct3d_interface) {
        unfinished.description = std::move(unit.description);
    }

    // The other functions are checked last, and what they ask of the device is forgotten, so that they add nothing.
    if (!context.diagnostics.has_errors()) {
        const front::Override capabilities(module.stated_capabilities, {});
        const front::Override extensions(module.stated_extensions, {});
        parser.check_unused_bodies(sound_bodies);
    }
    return unfinished;
}

std::string preprocess_only(front::PreprocessorInput input, const Options& options, front::Context& context) {
    HlslDialect dialect(options, context, true);
    const Reporter reporter(context.diagnostics, context.symbols, options);
    return front::print_preprocessed(front::preprocess(std::move(input), dialect, context), dialect, context);
}

}  // namespace sheen::hlsl
