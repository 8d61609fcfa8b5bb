// Applications and their asks coming, moving and going. The arguments have been validated.
#pragma once

#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

void set_app(Books& books, AppId id, const AppSpec& spec);
std::vector<RunningContainer> remove_app(Books& books, App& app);
void set_ask(Books& books, App& app, AskKey key, const AskSpec& spec);
/// Books a running container in a newly taken slot.
void adopt(Books& books, Slot slot, const ContainerSpec& spec);
void release(Books& books, Slot slot);

/// Takes all that the application holds and wants out of its queue, until attach() puts it into one.
void detach(Books& books, App& app);
void attach(Books& books, App& app, const AppSpec& spec);

/// Follows a change of the application's clearance or admission.
void update_runnable(Books& books, App& app);

AppSpec spec_of(const App& app);
/// Leaves out unsettled proposals.
std::vector<RunningContainer> running_containers(const Books& books, const App& app);

}  // namespace capsched::alloc
