import type { components } from "./schema";

type Schemas = components["schemas"];

export type Character = Schemas["Character"];
export type Imported = Schemas["Imported"];
export type Job = Schemas["Job"];
export type Manifest = Schemas["Manifest"];
export type Memory = Schemas["Memory"];
export type Message = Schemas["Message"];
export type Policy = Required<Schemas["Policy"]>;
export type Provider = Schemas["Provider"];
export type Route = Schemas["Route"];
export type Samplers = Schemas["Samplers"];
export type SceneItem = Schemas["SceneItem"];
export type Story = Schemas["Story"];
export type Thread = Schemas["Thread"];
export type Transition = Schemas["Transition"];
export type Turn = Schemas["Turn"];
