// The functions that nothing calls. They are checked for the sake of their messages alone.

#include "front/hlsl/parse/body_keys.h"
#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {
namespace {

bool awaits_check(const Routine& routine) {
    const bool is_checked = routine.is_checked || std::ranges::any_of(routine.copies, &Routine::is_checked);
    return routine.body_position != 0 && !routine.is_instance && !is_checked;
}

}  // namespace

void Parser::check_unused_bodies(SoundBodies* sound) {
    unit_.reporter.passes_over_unsupported = true;
    std::vector<Routine*> unused;
    for (Routine& routine : unit_.routines) {
        if (awaits_check(routine)) {
            unused.push_back(&routine);
        }
    }

    // Where a uniform may be written, what it is depends on all of the source.
    if (sound != nullptr && !unused.empty() && !unit_.rules.uniforms_may_be_written) {
        return check_unless_sound(unused, *sound);
    }
    for (Routine* routine : unused) {
        check_unused_body(*routine);
    }
}

void Parser::check_unused_body(Routine& routine) {
    if (awaits_check(routine) && !tokens_.has_failed()) {
        unit_.function_of(routine);
        check_bodies();
    }
}

void Parser::check_unless_sound(std::span<Routine* const> unused, SoundBodies& sound) {
    const uint64_t setup = sound.number_of_setup(unit_.options, unit_.context.settings);
    const size_t latest_amendment = unit_.latest_amendment;
    const std::vector<BodyKey> keys = keys_for(unused, setup, source_, declaration_ends_, unit_, templates_);
    const std::vector<std::optional<uint32_t>> known_work = sound.find(keys);

    Allowance& allowance = unit_.allowance;
    std::vector<SoundBodies::Body> checked;
    for (size_t index = 0; index < unused.size(); ++index) {
        if (known_work[index] && allowance.is_ample_after(*known_work[index])) {
            allowance.afford(*known_work[index]);
            continue;
        }
        const uint64_t spent = allowance.spent();
        check_unused_body(*unused[index]);
        checked.push_back({keys[index], static_cast<uint32_t>(allowance.spent() - spent)});
    }

    // A message is given only where its cause is first met, so any one at all may stand for these bodies too.
    const bool all_is_sound = unit_.context.diagnostics.all().empty() && unit_.reporter.trouble_count() == 0;
    if (all_is_sound && unit_.latest_amendment == latest_amendment && allowance.is_ample_after(0)) {
        sound.add(checked);
    }
}

}  // namespace sheen::hlsl
