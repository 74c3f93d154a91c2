import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { PictureRoute, PictureService } from "../api/types";
import { Field, SelectField } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { dollars } from "../ui/wording";
import { refreshPictures } from "./pictures";
import {
  refreshServices,
  removeRoute,
  setRoute,
  useModelsOf,
  useRoute,
  useServices,
} from "./services";

export function StoryRoute({ storyId }: { storyId: string }) {
  const services = useServices().data ?? [];
  if (services.length === 0) return null;
  return (
    <details>
      <summary>A picture model for this story</summary>
      <RouteForm services={services} storyId={storyId} />
    </details>
  );
}

type Props = { services: PictureService[]; storyId?: string };

export function RouteForm(props: Props) {
  return (
    <Loaded query={useRoute(props.storyId)}>
      {({ route }) => <Choice key={JSON.stringify(route)} {...props} route={route} />}
    </Loaded>
  );
}

function Choice({ services, storyId, route }: Props & { route: PictureRoute | null }) {
  const [picked, setPicked] = useState(route?.service_id);
  const [pickedModel, setPickedModel] = useState<string>();
  const serviceId = (services.find(({ id }) => id === picked) ?? services[0])?.id ?? "";
  const models = useModelsOf(serviceId);
  const listed = models.data ?? [];
  const inUse = route?.service_id === serviceId ? route.model : undefined;
  const model = pickedModel ?? inUse ?? listed[0]?.id ?? "";
  const saved = inUse === model ? route : undefined;
  const onSuccess = () => Promise.all([refreshServices(), storyId && refreshPictures(storyId)]);
  const save = useMutation({
    mutationFn: (read: Read) => {
      const given = (name: string) => (read(name) ? Number(read(name)) : undefined);
      const body = { model, price: given("price"), references: given("references") };
      return setRoute({ service_id: serviceId, ...body }, storyId);
    },
    onSuccess,
  });
  const remove = useMutation({ mutationFn: () => removeRoute(storyId), onSuccess });
  const ofModel = {
    label: "Picture model",
    required: true,
    value: model,
    onChange: ({ target }: { target: { value: string } }) => setPickedModel(target.value),
  };

  return (
    <Form onSubmit={save.mutate}>
      <div className="fields">
        <SelectField
          label="Drawn by"
          value={serviceId}
          onChange={({ target }) => {
            setPicked(target.value);
            setPickedModel(undefined);
          }}
        >
          {services.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
        {listed.length === 0 ? (
          <Field {...ofModel} autoCapitalize="none" spellCheck={false} />
        ) : (
          <SelectField {...ofModel}>
            {!listed.some(({ id }) => id === model) && <option>{model}</option>}
            {listed.map(({ id, price }) => (
              <option key={id} value={id}>
                {price == null ? id : `${id} · ${dollars(price)}`}
              </option>
            ))}
          </SelectField>
        )}
      </div>
      <div className="fields" key={`${serviceId} ${model}`}>
        <Field
          label="Dollars for a picture"
          name="price"
          hint="For when the service does not say."
          type="number"
          min={0}
          step="any"
          placeholder="As listed"
          defaultValue={saved?.price ?? ""}
        />
        <Field
          label="Reference pictures"
          name="references"
          hint="How many portraits and earlier pictures go along."
          type="number"
          min={0}
          placeholder="As listed"
          defaultValue={saved?.references}
        />
      </div>
      <ProblemNote problem={save.error ?? remove.error ?? models.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={save.isPending}>
          Draw with this model
        </button>
        {route && (
          <button type="button" className="button plain" onClick={() => remove.mutate()}>
            {storyId ? "Use the server’s" : "Turn pictures off"}
          </button>
        )}
        {saved && (
          <span className="quiet small" role="status">
            In use
          </span>
        )}
      </div>
    </Form>
  );
}
